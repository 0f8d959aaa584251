#include <csignal>

#include "tests/cli/fixture.h"
#include "tests/support/calls.h"
#include "tests/support/requirements.h"
#include "tests/support/vulkan_run.h"

namespace drawmeter::test {
namespace {

class RunCommand : public InFolder {
 protected:
  // Runs `script` with lavapipe and no layer switched on. In it, $scene is the scenes' program.
  VulkanRun with_lavapipe(const std::string& script) const {
    Launch launch{.prefix = command("export scene=$1; cd " + path("") + "; " + script).arguments,
                  .environment = {{"XDG_DATA_DIRS", "/nowhere"}},
                  .named = false,
                  .validation = false};
    launch.prefix.emplace_back("sh");
    return run_vulkan(std::nullopt, scene(""), launch);
  }

  size_t frames_in(const std::string& name) const {
    return std::stoul(split(split(read_file(path(name)), '\n').back(), ',').at(2)) + 1;
  }
};

TEST_F(RunCommand, SwitchesTheLayerOnWithAbsolutePaths) {
  const std::string print = " sh -c 'echo $DRAWMETER_ENABLE $DRAWMETER $XDG_DATA_DIRS'";
  EXPECT_EQ(shell("drawmeter run -o a.csv -s ' RT, control=c'" + print).out,
            "1 rt,file=" + path("a.csv") + ",control=" + path("c") +
                " " DATA_DIR ":/usr/local/share:/usr/share\n");
  EXPECT_EQ(shell("mkdir 5%; cd 5%; XDG_DATA_DIRS=/a:" DATA_DIR " drawmeter run" + print).out,
            "1 draw,file=" + path("5%%/%n.csv") + " " DATA_DIR ":/a\n");
}

TEST_F(RunCommand, AMovedTreeIsFoundAndGlIsPreloaded) {
  const Outcome outcome =
      shell("mkdir -p bin lib share/vulkan/implicit_layer.d; cp " DRAWMETER
            " bin;"
            "touch lib/libdrawmeter_gl.so; bin/drawmeter run -- printenv XDG_DATA_DIRS LD_PRELOAD");
  EXPECT_THAT(split(outcome.out, '\n'),
              ElementsAre(StartsWith(path("share:")), path("lib/libdrawmeter_gl.so")));
  expect_user_error("rm -r share; bin/drawmeter run true", "the layer is not in");
}

TEST_F(RunCommand, OnlyASanitizerIsPreloadedBeforeUs) {
  if (is_sanitized()) skip("this build has a sanitizer of its own");
  const auto preloads = [&](const std::string& given) {
    return split(shell("LD_PRELOAD=" + given + " drawmeter run printenv LD_PRELOAD").out, ':');
  };
  const auto ours = testing::EndsWith("/libdrawmeter_gl.so");
  EXPECT_THAT(preloads("libm.so.6"), ElementsAre(ours, "libm.so.6\n"));
  EXPECT_THAT(preloads("libubsan.so.1:libm.so.6"),
              ElementsAre("libubsan.so.1", ours, "libm.so.6\n"));
}

TEST_F(RunCommand, TheProgramGetsItsArgumentsUntouched) {
  for (const std::string dashes : {"--", ""}) {
    EXPECT_EQ(shell("drawmeter run " + dashes + " printf '<%s>' -o '[a,b]' '' --help -- ++").out,
              "<-o><[a,b]><><--help><--><++>");
  }
}

TEST_F(RunCommand, NothingStartsAfterBadUsage) {
  expect_user_error("drawmeter run -s isolat -- touch ran", "did you mean 'isolate'?");
  expect_user_error("drawmeter run --isolate -- touch ran", "measuring options go in -s");
  expect_user_error("drawmeter run -o no/a.csv -- touch ran", "cannot write to");
  expect_user_error("drawmeter run -o . -- touch ran", "is a folder");
  expect_user_error("drawmeter run", "no program to run");
  EXPECT_THAT(files(), IsEmpty());
}

TEST_F(RunCommand, ExitsAsItsProgramDid) {
  EXPECT_EQ(shell("drawmeter run -- sh -c 'exit 7'").status, 7);
  EXPECT_EQ(shell("drawmeter run -- sh -c 'kill -KILL $$'").status, 128 + SIGKILL);
  const Outcome missing = shell("drawmeter run -- ./missing");
  EXPECT_EQ(missing.status, 127);
  EXPECT_THAT(missing.err, HasSubstr("cannot run './missing': No such file"));
}

TEST_F(RunCommand, BlamesAMissingGlLibraryAndNotTheProgram) {
  EXPECT_THAT(shell("mkdir -p bin share/vulkan/implicit_layer.d && cp $(command -v drawmeter) bin "
                    "&& bin/drawmeter run -- true")
                  .err,
              HasSubstr("libdrawmeter_gl.so, which is missing"));
}

TEST_F(RunCommand, LosesNothingWhenNothingIsMeasured) {
  const Words names = {"true.csv", "true.csv.calls", "true.csv.json", "true.prev.csv",
                       "true.prev.csv.json"};
  for (const std::string& name : names) write_file(path(name), name);
  EXPECT_THAT(shell("drawmeter run -- true").err,
              HasSubstr("nothing was measured: the program gave"));
  EXPECT_THAT(shell("drawmeter run -s start=9 -- true").err, HasSubstr("reaches frame 9"));
  shell("drawmeter run -- ./no/true");
  EXPECT_EQ(files(), names);
  for (const std::string& name : names) EXPECT_EQ(read_file(path(name)), name);
}

TEST_F(RunCommand, DoesNotTakeALostListForAnEmptyOne) {
  EXPECT_THAT(split(shell("mkdir out; drawmeter run -o out/a.csv -- rm -r out").err, '\n'),
              ElementsAre(HasSubstr("removed our list")));
}

TEST_F(RunCommand, KeepsTheFormerCapture) {
  const Words names = {
      "vulkan_scene.csv",      "vulkan_scene.csv.calls",      "vulkan_scene.csv.json",
      "vulkan_scene.prev.csv", "vulkan_scene.prev.csv.calls", "vulkan_scene.prev.csv.json"};
  with_lavapipe("for n in 1 2 3; do drawmeter run -- $scene basic --frames $n; done");
  EXPECT_EQ(files(), names);
  EXPECT_EQ(frames_in("vulkan_scene.prev.csv"), 2);

  // Nothing in this command names the program.
  const VulkanRun run = with_lavapipe("drawmeter run -- sh -c '$scene basic --frames 4'");
  EXPECT_EQ(files(), names);
  EXPECT_EQ(frames_in("vulkan_scene.csv"), 4);
  EXPECT_EQ(frames_in("vulkan_scene.prev.csv"), 3);
  EXPECT_THAT(read_file(path("vulkan_scene.prev.csv.json")), HasSubstr("\"frames\": 3"));
  EXPECT_EQ(read_calls(path("vulkan_scene.prev.csv")).of("frame").size(), 3);
  EXPECT_THAT(run.err, HasSubstr("\nvulkan_scene.csv: vulkan_scene on llvmpipe"));
  EXPECT_THAT(run.err, Not(HasSubstr("; writing")));

  with_lavapipe("for n in 1 2; do drawmeter run -s nocalls -- $scene basic; done");
  EXPECT_THAT(files(), testing::Each(Not(HasSubstr(".calls"))));
}

TEST_F(RunCommand, KeepsEachCaptureOfAProgramThatRunsTwice) {
  write_file(path("vulkan_scene.csv"), "former");
  const VulkanRun run =
      with_lavapipe("drawmeter run -- sh -c '$scene basic --frames 2; $scene basic --frames 3'");
  ASSERT_EQ(files().size(), 7);
  EXPECT_EQ(read_file(path("vulkan_scene.prev.csv")), "former");
  EXPECT_EQ(frames_in("vulkan_scene.csv"), 2);
  EXPECT_EQ(frames_in(files().front()), 3);
  EXPECT_THAT(run.err, HasSubstr("an earlier process of this run wrote"));
  EXPECT_EQ(lines_with(run.err, "for more").size(), 2);
}

TEST_F(RunCommand, ReportsOnItsOwnCaptureThoughAnotherRunTookTheName) {
  const VulkanRun run = with_lavapipe(
      "drawmeter run -- sh -c '$scene basic --frames 2; drawmeter run -s quiet -- $scene basic "
      "--frames 3'");
  EXPECT_THAT(lines_with(run.err, "for more"), ElementsAre(HasSubstr("vulkan_scene.prev.csv")));
  EXPECT_EQ(frames_in("vulkan_scene.prev.csv"), 2);
  EXPECT_EQ(frames_in("vulkan_scene.csv"), 3);
}

TEST_F(RunCommand, ReportsOnEachCaptureOfTheRunUnlessQuiet) {
  EXPECT_EQ(with_lavapipe("drawmeter run -o %p.csv -s quiet -- $scene basic --frames 1").err, "");
  // The lock stands for a process that is still writing.
  const VulkanRun run = with_lavapipe(
      "drawmeter run -o a.csv -- sh -c '$scene basic --frames 2; flock a.csv $scene basic --frames "
      "3'");
  EXPECT_THAT(lines_with(run.err, " of GPU time"),
              testing::IsSupersetOf({StartsWith("2 submits"), StartsWith("3 submits")}));
  EXPECT_EQ(lines_with(run.err, "for more").size(), 2);
}

TEST_F(RunCommand, SuggestsACommandThatCanBePasted) {
  const VulkanRun run =
      with_lavapipe("drawmeter run -o \"./-Bob's game.csv\" -- $scene basic --frames 2");
  const std::string command = split(lines_with(run.err, "for more").at(0), '`').at(1);
  EXPECT_THAT(shell(command).out, HasSubstr("-Bob's game.csv: vulkan_scene"));
}

TEST_F(RunCommand, ReportsAfterCtrlC) {
  Launch launch{.prefix = {DRAWMETER, "run", "-o", "a.csv", "--"},
                .named = false,
                .validation = false,
                .status = 128 + SIGINT};
  // A shell starts its background jobs with SIGINT ignored, and we may be one.
  std::signal(SIGINT, SIG_DFL);
  VulkanProgram program(std::nullopt, scene("basic --frames 100 --step"), launch);
  program.run_to_frame(3);
  program.process().wait_until("it wrote a row", [&] {
    return exists(program.path("a.csv")) &&
           split(read_file(program.path("a.csv")), '\n').size() > 1;
  });
  program.process().signal(SIGINT);
  program.process().wait_until("its end", [&] { return program.process().has_ended(); });
  const VulkanRun run = program.finish();
  EXPECT_THAT(run.err, HasSubstr("GPU time"));
  EXPECT_THAT(run.err, HasSubstr("not complete"));
}

TEST_F(RunCommand, IsolateNamesTheExpensiveDraw) {
  EXPECT_THAT(with_lavapipe("drawmeter run -- $scene demo --frames 1").err,
              HasSubstr("drawmeter run -s isolate"));
  EXPECT_THAT(with_lavapipe("drawmeter run -s isolate -- $scene demo --frames 9").err,
              HasSubstr("The costliest draw is world > water"));
}

}  // namespace
}  // namespace drawmeter::test
