// 32-bit programs, on the 32-bit lavapipe and llvmpipe.
#include <gmock/gmock.h>

#include "tests/apps/orders/unwinding.h"
#include "tests/layer/gl/run.h"
#include "tests/support/requirements.h"

namespace drawmeter::test {
namespace {

using namespace testing;

const std::string lavapipe_32 = "/usr/share/vulkan/icd.d/lvp_icd.i686.json";
const std::string gl_library_32 = LIB32_DIR "/libdrawmeter_gl.so";

Words twin(Words command) {
  command[0] = PROGRAMS_32 + command[0].substr(command[0].rfind('/')) + "_32";
  return command;
}

Launch in_32_bits(Launch launch = {}) {
  require_file(lavapipe_32, "mesa-vulkan-drivers:i386");
  launch.driver = lavapipe_32;
  launch.debian_stack = true;
  return launch;
}

// All but the times.
std::vector<Words> content_of(const Capture& capture) {
  std::vector<Words> rows;
  for (const Row& row : capture.rows) {
    rows.push_back({PrintToString(event_of(row)), row.vs, row.fs, row.cs, row.label, row.name,
                    row.target, PrintToString(row.counters)});
  }
  return rows;
}

void expect_the_same(const VulkanRun& narrow, const VulkanRun& wide) {
  EXPECT_THAT(narrow.capture.rows, Not(IsEmpty()));
  expect_rows_cover(narrow.capture, narrow.statement.events);
  EXPECT_EQ(content_of(narrow.capture), content_of(wide.capture));
}

TEST(ThirtyTwoBits, VulkanGivesTheRowsOf64) {
  const std::pair<const char*, const char*> cases[] = {{"counters=stats:vs_invocations", "mixed"},
                                                       {"isolate", "demo"},
                                                       {"draw", "labels"},
                                                       {"rt", "secondaries --usage reused"}};
  for (const auto& [options, name] : cases) {
    SCOPED_TRACE(name);
    const Words command = scene(name + std::string(" --frames 2"));
    expect_the_same(measure(options, twin(command), in_32_bits()),
                    measure(options, command, {.validation = false, .debian_stack = true}));
  }
}

TEST(ThirtyTwoBits, GlGivesTheRowsOf64) {
  const Launch launch = in_32_bits({.environment = {{"LD_PRELOAD", gl_library_32}},
                                    .named = false,
                                    .validation = false,
                                    .display = true});
  for (const char* name : {"events core", "labels", "basic glx", "basic es"}) {
    SCOPED_TRACE(name);
    const Words command = gl::scene(name);
    expect_the_same(measure("draw", twin(command), launch), gl::measure("draw", command));
  }
}

// The 64-bit cases are in tests/stress/unwinding_test.cpp.
TEST(ThirtyTwoBits, AThreadMayUnwindThroughAHook) {
  const Launch with_gl = in_32_bits(
      {.environment = {{"LD_PRELOAD", gl_library_32}}, .named = false, .validation = false});
  const std::pair<Words, Launch> cases[] = {
      {gl::scene("unwinding throw draw"), with_gl},
      {gl::scene("unwinding signal draw"), with_gl},
      {scene("unwinding --unwind throw+submit"), in_32_bits()},
      {scene("unwinding --unwind exit+submit"), in_32_bits()}};
  for (const auto& [command, launch] : cases) {
    SCOPED_TRACE(PrintToString(command));
    const VulkanRun run = measure("draw", twin(command), launch);
    EXPECT_THAT(run.out, AllOf(HasSubstr("cleaned up"), EndsWith("survived\n")));
    EXPECT_THAT(column(run.capture.rows, &Row::count),
                Contains(scenes::unwinding::after)
                    .Times(scenes::unwinding::draws * scenes::unwinding::frames_after));
  }
}

TEST(ThirtyTwoBits, RtldNextStartsFromTheCaller) {
  const std::string spy = PROGRAMS_32 "/libgl_spy_32.so";
  EXPECT_THAT(output_of({twin({GL_LOOKUPS}), {{"LD_PRELOAD", spy + ':' + gl_library_32}}}),
              HasSubstr("spy_marker: " + spy));
}

// As a game's launcher does, the script also sets a library path of its own.
TEST(ThirtyTwoBits, RunServesAScriptThatChangesFolder) {
  const Launch launch =
      in_32_bits({.prefix = {DRAWMETER_COMMAND, "run", "-s", "quiet", "-o", "game.csv", "--", "sh",
                             "-c", R"(mkdir bin; cd bin; LD_LIBRARY_PATH=$PWD "$@")", "launcher"},
                  .data_dir = "/nowhere",
                  .named = false,
                  .validation = false});
  for (const Words& game : {scene("basic"), gl::scene("basic")}) {
    const VulkanRun run = run_vulkan(std::nullopt, twin(game), launch);
    EXPECT_EQ(run.err, "");
    EXPECT_THAT(run.statement.events, Not(IsEmpty()));
    expect_rows_cover(read_capture(run.path("game.csv")), run.statement.events);
  }
}

TEST(ThirtyTwoBits, NeitherLoaderWarnsOfTheOthersManifests) {
  for (const char* enabled : {"0", "1"}) {
    const Launch launch{
        .environment = {{"VK_LOADER_DEBUG", "warn,error"}, {"DRAWMETER_ENABLE", enabled}},
        .named = false,
        .validation = false};
    for (const VulkanRun& run : {run_vulkan("frame", scene("compute"), launch),
                                 run_vulkan("frame", twin(scene("compute")), in_32_bits(launch))}) {
      EXPECT_THAT(run.err, Not(ContainsRegex("DRAWMETER|libdrawmeter")));
      EXPECT_EQ(contains(run.err, ",compute,"), *enabled == '1');
    }
  }
}

// The tests of each layer hold the 64-bit libraries to the rules.
TEST(ThirtyTwoBits, TheLibrariesNeedOnlyGlibcAndExportWhat64Do) {
  const std::string readelf = require_program("readelf", "binutils");
  const auto exports = [](const std::string& library) {
    return output_of({{"nm", "-Dj", "--defined-only", library}});
  };
  for (const std::string name : {"/libdrawmeter_gl.so", "/libdrawmeter_vulkan.so"}) {
    const std::string dynamic = output_of({{readelf, "-d", LIB32_DIR + name}});
    EXPECT_THAT(lines_with(dynamic, "NEEDED"), Each(ContainsRegex("\\[(lib[cm]\\.so|ld-)")));
    EXPECT_THAT(dynamic, AllOf(HasSubstr("NODELETE"), Not(HasSubstr("TEXTREL"))));
    EXPECT_EQ(exports(LIB32_DIR + name), exports(LIB_DIR + name));
    // These fail on a large inode number or file.
    EXPECT_THAT(output_of({{"nm", "-Dj", "--undefined-only", LIB32_DIR + name}}),
                Not(ContainsRegex("\n(open|[fl]?stat|lseek|mmap|ftruncate)@")));
  }
}

}  // namespace
}  // namespace drawmeter::test
