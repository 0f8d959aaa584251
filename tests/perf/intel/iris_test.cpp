// Both sources in GL, on Mesa's iris over the simulated kernel.
#include <gmock/gmock.h>

#include "tests/layer/gl/run.h"
#include "tests/perf/intel/simulated.h"
#include "tests/support/sanitizers.h"

namespace drawmeter::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

VulkanRun on_iris(const std::string& options, const std::string& words,
                  const Environment& knobs = {}) {
  const Launch rig = on_anv(knobs);
  VulkanRun run = gl::measure(options, gl::scene(words),
                              {.environment = rig.environment, .prefix = rig.prefix});
  EXPECT_FALSE(contains(run.err, "i915-sim:")) << run.err;
  return run;
}

// GL's stamps are nanoseconds in 36 bits, so they wrap at other moments than the GPU's clock.
TEST(OaInGl, ADrawOf3msIsWithin2PercentAtAnyUptimeAndAcrossWraps) {
  constexpr uint64_t one = 1, stamp_wrap = (one << 36) * 192 / 10000;
  for (const uint64_t moment :
       {one << 24, stamp_wrap, (one << 32) * 7 + 12345678, one << 32, one << 36}) {
    SCOPED_TRACE(moment);
    Environment knobs = draws_of_3ms;
    knobs["CLOCK_START"] = std::to_string(moment - 400'000);
    knobs["COUNTER_START"] = std::to_string((one << 40) - 4000);
    const VulkanRun run = on_iris("counters=oa:VsThreads,period=20us", "large_draws", knobs);
    ASSERT_EQ(run.capture.rows.size(), 15);
    size_t disjoint = 0;
    for (const Row& row : run.capture.rows) {
      disjoint += row.has_flag("disjoint");
      if (row.has_flag("disjoint")) continue;
      EXPECT_NEAR(cell(row, "oa:VsThreads"), row.count, row.count * 0.02) << row;
    }
    // There the driver's own stamps jump, and a stamp belongs to two rows.
    EXPECT_LE(disjoint, moment % (one << 32) == 0 ? 2 : 0);
  }
}

void expect_large_draws_within_2_percent(const Capture& capture) {
  ASSERT_EQ(capture.rows.size(), 15);
  for (const Row& row : capture.rows) {
    EXPECT_NEAR(cell(row, "oa:VsThreads"), row.count, row.count * 0.02) << row;
  }
}

VulkanRun with_driver(const std::string& driver, const std::string& words,
                      const Environment& knobs) {
  Launch rig = on_anv(knobs);
  rig.environment["MESA_LOADER_DRIVER_OVERRIDE"] = driver;
  return gl::measure("counters=oa:VsThreads,period=20us", gl::scene(words),
                     {.environment = rig.environment, .prefix = rig.prefix});
}

TEST(OaInGl, WorksOnXe) {
  Environment knobs = draws_of_3ms;
  knobs["XE"] = "1";
  expect_large_draws_within_2_percent(with_driver("iris", "large_draws", knobs).capture);
}

// The X server has no DRI3 for iris, but zink on ANV can draw to it.
TEST(OaInGl, FindsItsGpuUnderGlx) {
  if (std::getenv("DRAWMETER_TEST_MESA")) skip("a newer zink crashes on an X server without DRI3");
  const VulkanRun run = with_driver("zink", "large_draws glx", draws_of_3ms);
  expect_large_draws_within_2_percent(run.capture);
}

// Whether another profiler can have the GPU that the program is on.
bool oa_unit_is_free(const VulkanProgram& program) {
  Command command{
      {on_anv().prefix.front(), DRAWMETER, "sample", "--counters", "oa", "--duration", "1ms"},
      {{"I915_SIM_DIR", program.path("gpu")}}};
  add_sanitizer(command.environment, /*foreign=*/false);
  const Outcome outcome = run(command);
  EXPECT_TRUE(outcome.status == 0 || contains(outcome.err, "OA unit is busy")) << outcome.err;
  return outcome.status == 0;
}

TEST(TheOaUnit, IsFreeOnceTheCaptureIsOverAndInAForkedChild) {
  for (const auto& [options, words, is_freed] : {std::tuple{"counters=oa", "lingering", false},
                                                 {"counters=oa,count=1", "lingering", true},
                                                 {"counters=intel,count=1", "lingering", true},
                                                 {"counters=gl,count=1", "lingering", true},
                                                 {"counters=oa", "lingering fork", true}}) {
    SCOPED_TRACE(std::string(options) + " " + words);
    const Launch rig = on_anv();
    const Words command = gl::scene(words);
    const std::string all = std::string(options) + ",file=a.csv";
    VulkanProgram program(
        all, command,
        gl::launch_for(all, command, {.environment = rig.environment, .prefix = rig.prefix}));
    program.process().wait_for_output("waiting");
    const bool wanted = is_freed;
    program.process().wait_until("the unit", [&] { return oa_unit_is_free(program) == wanted; });
    const VulkanRun run = program.finish();
    const Capture capture = read_capture(run.path("a.csv"));
    EXPECT_FALSE(capture.rows.at(0).counters.empty());
    for (const auto& [name, text] : capture.rows.at(0).counters) EXPECT_NE(text, "") << name;
  }
}

class OlderRawQueriesInGl : public OnOlderChip {};

TEST_P(OlderRawQueriesInGl, LeaveOutAndMarkAContextThatCutsIn) {
  const VulkanRun run = on_iris("counters=intel+intel:Query", "large_draws", disturbed());
  expect_exact_and_marked(run.capture, /*can_be_split=*/true);
  EXPECT_EQ(run.capture.rows.at(2).counters.at("intel:GpuTime"), "");
  EXPECT_EQ(cell(run.capture.rows.at(3), "intel:GpuTime"), 36250);
}

TEST_P(OlderRawQueriesInGl, BAndCAreRightOrAbsent) {
  const TempFolder folder;
  expect_booleans_right_or_absent(
      on_iris(boolean_metrics(folder, GetParam()), "large_draws", {{"PCI_ID", GetParam()}}));
}

TEST_P(OlderRawQueriesInGl, TheDriversOwnCountersAreRightOrRefused) {
  const std::string column = "gl:VS Threads Dispatched";
  expect_driver_threads_right_or_absent(
      on_iris("counters=" + column, "large_draws", {{"PCI_ID", GetParam()}}), column);
}

// The simulator complains if stdin is gone at the end.
TEST(RawQueriesInGl, ARivalThatComesFirstCostsOnlyTheCounters) {
  for (const std::string counters : {"intel", "gl:VS Threads Dispatched"}) {
    SCOPED_TRACE(counters);
    expect_no_values(on_iris("counters=" + counters, "basic", {{"RIVAL", "1"}}));
  }
}

INSTANTIATE_TEST_SUITE_P(, OlderRawQueriesInGl, older_chips,
                         [](const auto& info) { return info.param; });

TEST(RawQueriesInGl, ContextsOfOneThreadAllGetThem) {
  const VulkanRun run = on_iris("counters=intel", "three_contexts", {{"LATENCY_US", "2000"}});
  EXPECT_EQ(run.capture.rows.size(), 12);
  expect_exact_threads(run.capture);
  EXPECT_FALSE(contains(run.err, "intel:") || contains(run.out, "error") ||
               contains(run.out, "debug"));
}

TEST(RawQueriesInGl, ContextsOfTwoThreadsTakeTurns) {
  const VulkanRun run = on_iris("counters=intel:VsThreads", "three_contexts threads");
  Words cells;
  for (const Row& row : run.capture.rows) cells.push_back(row.counters.at("intel:VsThreads"));
  // The second asks in its first frame, and the first releases the unit in its next.
  EXPECT_THAT(cells, testing::ElementsAre("3", "6", "3", "6", "3", "6", "", "", "", "", "3", "6"));
  EXPECT_THAT(run.messages, Contains(HasSubstr("they alternate")));
}

TEST(RawQueriesInGl, EachDrawIsExact) {
  const VulkanRun run = on_iris("counters=intel+intel:Query", "basic");
  expect_exact_threads(run.capture);
  EXPECT_EQ(cell(run.capture.rows.at(0), "intel:CoreFrequency"), 1.2e9);
}

TEST(RawQueriesInGl, AWrapLeavesCountsExactAndNoConfigurationStaysBehind) {
  const VulkanRun run = on_iris("counters=intel", "basic", about_to_wrap);
  expect_nothing_absurd(run.capture);
  EXPECT_FALSE(
      exists(run.path("gpu/sys/class/drm/card0/metrics/2f01b241-7014-42a7-9eb6-a925cad3daba")));
}

TEST(RawQueriesInGl, ARivalOrNoPermissionIsExplained) {
  EXPECT_THAT(on_iris("counters=gl+intel", "basic").messages,
              Contains(HasSubstr("intel: it cannot run together with gl")));
  const VulkanRun run = on_iris("counters=intel", "basic", {{"PARANOID", "1"}});
  EXPECT_EQ(run.capture.rows.size(), 25);
  EXPECT_THAT(run.messages, Contains(HasSubstr("perf_stream_paranoid=0")));
}

}  // namespace
}  // namespace drawmeter::test
