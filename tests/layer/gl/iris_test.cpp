// Mesa's iris over the simulated kernel, whose trace is the truth.
#include <gmock/gmock.h>

#include "tests/layer/gl/run.h"
#include "tests/layer/gl/upload_loop.h"

namespace drawmeter::test::gl {
namespace {

using namespace testing;

constexpr double tick_us = 1 / 19.2;

struct IrisRun {
  VulkanRun run;
  std::vector<double> draw_us;
};

IrisRun on_iris(const std::string& options, const std::string& words, Environment knobs = {},
                const Words& below = {}) {
  knobs["I915_SIM_TRACE"] = "trace.csv";
  if (const char* mesa = std::getenv("DRAWMETER_TEST_MESA")) knobs["I915_SIM_MESA"] = mesa;
  IrisRun iris{measure(options, scene(words),
                       {.environment = knobs, .prefix = {I915_SIM_RUN}, .below = below})};
  EXPECT_THAT(iris.run.err, Not(HasSubstr("i915-sim:")));
  EXPECT_THAT(iris.run.capture.metadata->queues.at(0).device, HasSubstr("Intel"));
  for (const std::string& line : lines_with(read_file(iris.run.path("trace.csv")), ",draw,")) {
    iris.draw_us.push_back(std::stod(split(line, ',').at(3)) * tick_us);
  }
  return iris;
}

// The driver rounds each stamp to a nanosecond.
void expect_times_of_trace(const IrisRun& iris) {
  expect_a_row_per_event(iris.run);
  const Rows& rows = iris.run.capture.rows;
  EXPECT_THAT(column(rows, &Row::time_us), Pointwise(DoubleNear(0.002), iris.draw_us));
  EXPECT_THAT(column(rows, &Row::flags), Each(IsEmpty()));
}

TEST(Iris, EachDrawTakesWhatTheTraceSays) {
  for (const char* words : {"basic", "basic core", "basic es"}) {
    SCOPED_TRACE(words);
    expect_times_of_trace(on_iris("draw", words));
  }
}

TEST(Iris, SoItDoesWithIsolate) { expect_times_of_trace(on_iris("isolate", "basic")); }

TEST(Iris, SoItDoesWhenTheGpuLagsBehind) {
  expect_times_of_trace(
      on_iris("draw", "ending release destroy", {{"I915_SIM_LATENCY_US", "30000"}}));
}

TEST(Iris, SoItDoesWhenTheGbmDeviceGoesFirst) {
  expect_times_of_trace(
      on_iris("draw", "ending gbm release close", {{"I915_SIM_LATENCY_US", "30000"}}));
}

TEST(Iris, SoItDoesWithoutTimestamps) {
  expect_times_of_trace(on_iris("draw", "basic", without_timestamps));
  expect_times_of_trace(on_iris("draw", "basic es", {{"SPY_NO_STAMPS", "1"}}, {GL_SPY}));
}

// Unlike on a software renderer, most of these uploads pass by the context.
TEST(Iris, ALoopOfUploadsHasItsStallsAndNoneOfTheProgramsPauses) {
  expect_upload_loop(on_iris("draw", "upload-loop").run);
}

// It gives nanoseconds in 36 bits, and claims 64.
TEST(Iris, SoItDoesWhenTheStampsWrap) {
  const uint64_t wrap_tick = (uint64_t{1} << 36) * 192 / 10000;
  const IrisRun iris =
      on_iris("draw", "basic", {{"I915_SIM_CLOCK_START", std::to_string(wrap_tick - 15000)}});
  expect_times_of_trace(iris);
  EXPECT_LT(iris.run.capture.rows.front().draw_start, uint64_t{1} << 36);
  EXPECT_GT(iris.run.capture.rows.back().draw_start, uint64_t{1} << 36);
}

// An override that matches nothing keeps every draw from the short way, which llvmpipe never takes.
TEST(Iris, DrawsThatAreOnlyCountedGiveTheSameRows) {
  for (const char* words : {"basic", "lists", "shaders", "labels"}) {
    SCOPED_TRACE(words);
    const auto described = [&](const std::string& options) {
      const IrisRun iris = on_iris(options, words);
      Words lines;
      for (const Row& row : iris.run.capture.rows) {
        lines.push_back(PrintToString(std::make_tuple(row.frame, row.renderpass, row.event_count,
                                                      row.type, row.fs, row.label, row.target)));
      }
      return lines;
    };
    EXPECT_THAT(described("rt"), AllOf(Not(IsEmpty()), described("rt,override=skip:absent")));
  }
}

const Environment wall_clock = {{"I915_SIM_WALL_CLOCK", "1"}};

TEST(Iris, ASleepAfterTheDriverHasFlushedIsIdleTime) {
  for (const char* options : every_mode) {
    SCOPED_TRACE(options);
    const IrisRun iris = on_iris(options, "pause large map", wall_clock);
    const Capture& capture = iris.run.capture;
    expect_rows_cover(capture, iris.run.statement.events);
    ASSERT_THAT(iris.draw_us, SizeIs(6));
    EXPECT_NEAR(sum_in_frame(capture, paused_frame, &Row::time_us),
                iris.draw_us[4] + iris.draw_us[5], 0.01);
    EXPECT_GT(sum_in_frame(capture, paused_frame, &Row::idle_us), pause_us / 2);
    EXPECT_THAT(capture.rows.back().flags, IsEmpty());
  }
}

TEST(Iris, ASleepWithNoFlushBeforeItFlagsNothing) {
  expect_times_of_trace(on_iris("draw", "pause large", wall_clock));
}

// The driver flushes inside some of the draws, and on its own thread.
TEST(Iris, AWaitThatCannotBeToldFromWorkIsFlagged) {
  const IrisRun iris = on_iris("draw", "pause many", wall_clock);
  const Rows& rows = iris.run.capture.rows;
  ASSERT_EQ(rows.size(), iris.draw_us.size());
  Rows stalled;
  for (size_t i = 0; i < rows.size(); ++i) {
    // A submit takes the simulator 100 us, and a wait that is shorter than that goes unflagged.
    if (!rows[i].has_flag("stalled")) {
      EXPECT_NEAR(rows[i].time_us, iris.draw_us[i], 300) << rows[i];
    } else {
      stalled.push_back(rows[i]);
    }
  }
  EXPECT_THAT(column(stalled, &Row::time_us), AllOf(SizeIs(Lt(30)), Contains(Gt(pause_us / 2))));
  EXPECT_THAT(on_iris("frame", "pause many", wall_clock).run.capture.rows.back().flags,
              ElementsAre("stalled"));
}

TEST(Iris, SoIsOneInAContextWithoutTimestamps) {
  Environment knobs = without_timestamps;
  knobs.insert(wall_clock.begin(), wall_clock.end());
  EXPECT_THAT(on_iris("frame", "pause map", knobs).run.capture.rows.back().flags,
              ElementsAre("stalled"));
}

TEST(Iris, ADispatchEscapesTheStampsAndIsFlagged) {
  const VulkanRun run = on_iris("draw", "events core").run;
  expect_a_row_per_event(run);
  for (const Row& row : run.capture.rows) {
    EXPECT_EQ(row.has_flag("disjoint"), row.type == "compute") << row;
  }
}

TEST(Iris, IntelMeasureIsLeftToTheDriver) {
  const Conditions conditions{
      .environment = {{"INTEL_MEASURE", "draw,file=mesa.csv"}, {"LD_PRELOAD", GL_LIBRARY}},
      .prefix = {I915_SIM_RUN}};
  EXPECT_THAT(run(std::nullopt, scene("basic"), conditions).messages,
              ElementsAre(HasSubstr("obeys INTEL_MEASURE itself")));
}

}  // namespace
}  // namespace drawmeter::test::gl
