// Clocks that wrap, step back, or cannot be read.
#include <gmock/gmock.h>

#include "tests/layer/vulkan/rigs/rig.h"

namespace drawmeter::test {
namespace {

void expect_exact_across_wrap(int bits, uint64_t ticks_before_wrap) {
  const uint64_t wrap = uint64_t{1} << bits;
  const Launch rig = on_mock({{"TIMESTAMP_BITS", std::to_string(bits)},
                              {"CLOCK_START", std::to_string(wrap - ticks_before_wrap)}});
  const RigRun run = measure_on(rig, "draw", scene("basic"));
  expect_exact(run);
  EXPECT_LT(run.capture.rows.at(0).draw_start, wrap);
  EXPECT_GT(run.capture.rows.back().draw_end, wrap);
}

// The scene's first draw runs from tick 2050 to 2153, and its second batch starts at 3438.
TEST(MockClock, WrapsInsideADraw) { expect_exact_across_wrap(36, 2100); }
TEST(MockClock, WrapsOnAStamp) { expect_exact_across_wrap(36, 2153); }
TEST(MockClock, WrapsBetweenBatches) { expect_exact_across_wrap(48, 3000); }

TEST(MockClock, AStepBackFlagsTheRowsAtItsStampAndSparesTheOthers) {
  for (const char* bits : {"36", "64"}) {
    SCOPED_TRACE(bits);
    const RigRun run =
        measure_on(on_mock({{"TIMESTAMP_BITS", bits}, {"STEP_AT", "5"}}), "draw", scene("basic"));
    expect_rows_cover(run.capture, run.statement.events);
    const Rows draws = run.capture.rows_of_type("draw");
    for (size_t i = 0; i < draws.size(); ++i) {
      // One bad stamp looks the same as a step, so the row that starts at it is in doubt too.
      const bool stepped = i == 4;
      EXPECT_EQ(draws[i].has_flag("disjoint"), stepped || i == 5) << draws[i];
      EXPECT_EQ(printed_time(draws[i]), run.trace.printed_us(stepped ? 0 : 100 + draws[i].count));
    }
    EXPECT_THAT(run.err, testing::HasSubstr("2 rows flagged disjoint"));
  }
}

TEST(MockClock, AStepBackFlagsTheFrameThatHoldsIt) {
  const RigRun run = measure_on(on_mock({{"STEP_AT", "5"}}), "frame", scene("basic"));
  ASSERT_EQ(run.capture.rows.size(), 3);
  for (const Row& row : run.capture.rows)
    EXPECT_EQ(row.has_flag("disjoint"), row.frame == 1) << row;
}

TEST(MockClock, IsPairedWithTheCpusWhetherOrNotItCanBeRead) {
  for (const bool readable : {true, false}) {
    SCOPED_TRACE(readable);
    const Launch rig = on_mock({{"CALIBRATED_TIMESTAMPS", readable ? "1" : "0"}});
    const auto now = [] { return std::chrono::steady_clock::now().time_since_epoch().count(); };
    const uint64_t began_ns = now();
    const RigRun run = measure_on(rig, "draw", scene("basic"));
    const uint64_t ended_ns = now();
    expect_exact(run);
    const QueueInfo& queue = run.capture.metadata->queues.at(0);
    EXPECT_EQ(queue.calibrated, readable);
    EXPECT_EQ(queue.tick_ns, 10);
    ASSERT_FALSE(queue.clock_pairs.empty());
    for (const auto& [ticks, cpu_ns] : queue.clock_pairs) {
      EXPECT_TRUE(ticks >= 1 << 24 && ticks <= run.capture.rows.back().draw_end) << ticks;
      EXPECT_TRUE(cpu_ns >= began_ns && cpu_ns <= ended_ns) << cpu_ns;
    }
  }
}

TEST(MockClock, IsReadByTheNameThatTheProgramEnabled) {
  Launch rig = on_mock();
  rig.validation = false;  // It may not know the name, and it stands in for missing commands.
  const RigRun run = measure_on(rig, "draw", scene("khr_clock"));
  expect_exact(run);
  EXPECT_TRUE(run.capture.metadata->queues.at(0).calibrated);
  EXPECT_FALSE(run.capture.metadata->queues.at(0).clock_pairs.empty());
}

}  // namespace
}  // namespace drawmeter::test
