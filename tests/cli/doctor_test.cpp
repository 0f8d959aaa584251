#include <gmock/gmock.h>
#include <unistd.h>

#include "tests/layer/vulkan/rigs/rig.h"
#include "tests/support/requirements.h"

namespace drawmeter::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::string doctor(Launch launch, int status, bool with_gl = false,
                   const Words& command = {DRAWMETER, "doctor"}) {
  if (!with_gl) launch.environment["__EGL_VENDOR_LIBRARY_FILENAMES"] = "none";
  launch.environment["TMPDIR"] = ".";
  launch.status = status;
  launch.named = launch.validation = false;
  launch.data_dir = "/nowhere";
  const VulkanRun run = run_vulkan(std::nullopt, command, launch);
  EXPECT_EQ(run.err, "");
  EXPECT_THAT(names_in(run.folder->path()), Not(testing::Contains(HasSubstr("doctor"))));
  return run.out;
}

TEST(Doctor, MeasuresLavapipeAndLlvmpipe) {
  const std::string text = doctor({.debian_stack = true}, 0, /*with_gl=*/true);
  EXPECT_THAT(text, AllOf(HasSubstr("Vulkan device 0: llvmpipe"), HasSubstr("GL: llvmpipe"),
                          HasSubstr("only under `drawmeter run`"), Not(HasSubstr("FAIL")),
                          HasSubstr("drawmeter can measure here")));
  EXPECT_EQ(lines_with(text, "it renders in tiles").size(), 2);
  EXPECT_EQ(lines_with(text, "ok    measured all of").size(), 2);
}

TEST(Doctor, ItsWorkIsValid) {
  const VulkanRun run = measure("draw", {DRAWMETER, "doctor", "--exercise", "0"});
  EXPECT_EQ(run.out, "events run: " + std::to_string(run.capture.events()) + "\n");
}

TEST(Doctor, FindsIntelsSourcesOrNamesTheSysctl) {
  const std::string allowed = doctor(on_anv(), 0, /*with_gl=*/true);
  EXPECT_THAT(
      allowed,
      AllOf(HasSubstr("counters: stats, khr, intel, oa\n"),
            HasSubstr("counters: stats, gl, intel, oa\n"), HasSubstr("`scripts/get-metrics`"),
            HasSubstr("36 bits, with a tick of 52.08 ns"), Not(HasSubstr("sysctl"))));
  EXPECT_THAT(doctor(on_anv({{"PARANOID", "1"}}), 0),
              HasSubstr("no counters=oa: permission denied; run `sudo sysctl "
                        "dev.i915.perf_stream_paranoid=0`"));
}

TEST(Doctor, ReadsBackTheTimeThatTheGpuTook) {
  const std::string text = doctor(on_mock({{"GROUP_SIZE", "2"}}), 0);
  EXPECT_THAT(text,
              AllOf(HasSubstr("Vulkan device 1"), HasSubstr("none in 1 of its queue families")));
  const Words line = split(lines_with(text, "measured all of").at(0), ' ');
  const auto events = std::find(line.begin(), line.end(), "of") + 1;
  // Each fill takes 3 us.
  EXPECT_EQ(std::stod(*(events + 4)), 3 * std::stod(*events));
}

TEST(Doctor, FailsWithTheReasonIfNothingCanBeMeasured) {
  const std::pair<Environment, const char*> cases[] = {
      {{{"TIMESTAMPS", "0"}}, "FAIL  it has no timestamps"},
      {{{"LOSE_AT", "1"}}, "returned -4. It fails without the layer too"},
      {{{"FAIL_CALL", "vkCreateQueryPool"}, {"FAIL_AT", "1"}, {"FAIL_COUNT", "9999"}},
       "only 0 of [0-9]+ events? were measured: .*our queries"},
      {{{"CRASH_IN", "vkCreateDevice"}}, "it crashed .Killed."},
      {{{"API_MINOR", "junk"}}, "a driver or another layer is broken: .*API_MINOR"}};
  for (const auto& [knobs, message] : cases) {
    EXPECT_THAT(doctor(on_mock(knobs), 1),
                AllOf(ContainsRegex(message), HasSubstr("cannot measure here")));
  }
  EXPECT_THAT(doctor(on_mock({{"LATENCY_US", "10000000"}}), 1, false,
                     {DRAWMETER, "doctor", "--timeout", "300ms"}),
              HasSubstr("it did not end within 300ms"));
  EXPECT_THAT(doctor({.driver = "none.json"}, 1),
              AllOf(HasSubstr("no Vulkan device was found"), HasSubstr("no GL context")));
  Launch disabled = on_mock();
  disabled.environment["DRAWMETER_DISABLE"] = "1";
  EXPECT_THAT(doctor(disabled, 1), HasSubstr("FAIL  DRAWMETER_DISABLE is set"));
}

TEST(Doctor, FailsAsRunDoesIfTheCommandIsPrivileged) {
  if (geteuid() != 0) skip("only root can give a program to another user");
  const TempFolder folder;
  const std::string command = folder / "drawmeter";
  output_of({{"install", "-o", "65534", "-m", "4700", DRAWMETER, command}});
  if (contains(output_of({{"findmnt", "-no", "OPTIONS", "-T", command}}), "nosuid")) {
    skip("the set-uid bit has no effect here");
  }
  for (const Words& words :
       {Words{command, "doctor"}, Words{command, "run", "--", "echo", "ran"}}) {
    const Outcome outcome = run({words});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr("is set-uid or has file capabilities"));
  }
}

TEST(Doctor, FailsIfTheLayersFilesAreMissingOrBroken) {
  const TempFolder tree;
  const std::string manifests = DATA_DIR "/vulkan";
  output_of({{"sh", "-c", "mkdir bin share " LIB_FOLDER " -p && cp '" DRAWMETER "' bin"},
             {},
             tree.path()});
  const Words command = {tree / "bin/drawmeter", "doctor"};
  EXPECT_EQ(lines_with(doctor(on_mock(), 1, false, command), "cannot read " + tree.path()).size(),
            3);

  output_of({{"cp", "-r", manifests, tree / "share"}});
  for (const std::string api : {"vulkan", "gl"})
    write_file(tree / (LIB_FOLDER "/libdrawmeter_" + api + ".so"), "junk");
  EXPECT_THAT(doctor(on_mock(), 1, false, command), HasSubstr("the layer wrote no capture"));
}

}  // namespace
}  // namespace drawmeter::test
