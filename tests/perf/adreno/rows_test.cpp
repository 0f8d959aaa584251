// Rows with counters=adreno: the mock Vulkan driver poses as Turnip and runs on the simulated GPU.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/perf/adreno/board.h"
#include "tests/support/requirements.h"
#include "tests/support/vulkan_run.h"

namespace drawmeter::test {
namespace {

Launch as_turnip(const Board& board) {
  Launch launch{.prefix = {ADRENO_SIM_RUN},
                .driver = MOCK_VULKAN_ICD,
                .environment = board.environment(),
                .validation = false};
  launch.environment.insert({{"MOCK_VULKAN_VENDOR_ID", "0x5143"},
                             {"MOCK_VULKAN_DRIVER_ID", "18"},
                             {"MOCK_VULKAN_TIMESTAMP_BITS", "48"},
                             {"MOCK_VULKAN_CALIBRATED_TIMESTAMPS", "0"}});
  return launch;
}

constexpr uint64_t stepped_frames = 6;

// Each frame's rows are awaited before the next runs, so that a sample holds one frame's work
// however late it is taken.
Capture measure_in_steps(const Board& board, const std::string& options) {
  VulkanProgram program(options + ",file=capture.csv",
                        scene("many --draws 400 --step --frames " + std::to_string(stepped_frames)),
                        as_turnip(board));
  for (uint64_t frame = 1; frame < stepped_frames; ++frame) {
    program.run_to_frame(frame);
    program.process().wait_until("a frame's rows", [&] {
      const std::string path = program.path("capture.csv");
      return exists(path) && lines_with(read_file(path), ",pass end,").size() >= frame;
    });
  }
  const VulkanRun run = program.finish();
  if (contains(run.err, "adreno-sim:") || contains(run.err, "mock-vulkan:")) fail(run.err);
  return read_capture(run.path("capture.csv"));
}

// kgsl's offset is known only to within half a read, so that much work can go to the wrong row. A
// short row at the edge of a batch may lose all of its own.
void expect_values_despite_offset(const Model& model, const Row& row) {
  constexpr double half_a_slow_read_us = 20;
  if (row.time_us <= half_a_slow_read_us) return;
  expect_values(row.counters, expected_values(model, row.time_us / 1e6),
                half_a_slow_read_us / row.time_us);
}

class AdrenoRows : public testing::TestWithParam<Model> {};

TEST_P(AdrenoRows, HaveTrueValuesBeforeAndAfterASuspend) {
  const Model& model = GetParam();
  constexpr uint64_t waking_frame = 3;
  // The scene sets itself up with a batch of its own.
  const Board board(model, {{"ALWAYS_BUSY", "0"}, {"SUSPEND_AT_BATCH", "5"}});
  // An emulator on a loaded machine cannot keep up with the default period.
  const std::string options = "interval=40,counters=adreno,period=2ms";
  const Capture capture =
      measure_in_steps(board, options + (model.needs_devmem() ? ",devmem" : ""));
  EXPECT_EQ(capture.events(), stepped_frames * 400);
  std::map<uint64_t, int> true_rows;
  for (const Row& row : capture.rows) {
    SCOPED_TRACE(testing::Message() << "frame " << row.frame << " " << row.type);
    const bool wakes = row.frame == waking_frame && row.type == "pass begin";
    EXPECT_TRUE(row.has_flag("disjoint") || !wakes);
    if (row.counters.at("adreno:GPU Frequency").empty()) {
      EXPECT_TRUE(row.has_flag("disjoint"));
      continue;
    }
    EXPECT_TRUE(row.has_flag("sampled"));
    if (model.kernel == "kgsl" && model.chip == "a630" && row.frame >= waking_frame) {
      expect_values_despite_offset(model, row);
    } else {
      const double seconds = static_cast<double>(row.draw_end - row.draw_start) / 19.2e6;
      expect_values(row.counters, expected_values(model, seconds), exact);
    }
    if (row.type == "draw") ++true_rows[row.frame];
  }
  EXPECT_GE(true_rows[0] + true_rows[1] + true_rows[2], 12);
  EXPECT_GE(true_rows[4] + true_rows[5], 12);
  expect_all_released(board);
}

INSTANTIATE_TEST_SUITE_P(, AdrenoRows,
                         testing::Values(Model{"a630", "stream"}, Model{"a740", "stream"},
                                         Model{"a630", "sysprof"}, Model{"a740", "sysprof"},
                                         Model{"a630", "kgsl"}, Model{"a740", "kgsl"}),
                         testing::PrintToStringParamName());

TEST(AdrenoRowsOnKgsl, FindTheirSamplesThoughAnEarlierProfilerLeftAnOffset) {
  const Model model{"a630", "kgsl"};
  const Board board(model, {{"ALWAYS_BUSY", "0"}, {"CLOCK_OFFSET", "987654321"}});
  const Capture capture = measure_in_steps(board, "interval=40,counters=adreno,period=2ms");
  const Rows draws = capture.rows_of_type("draw");
  EXPECT_GE(draws.size(), 50);
  for (const Row& row : draws) {
    EXPECT_GT(row.time_us, 200);
    expect_values_despite_offset(model, row);
  }
}

TEST(AdrenoRowsOnKgsl, AreEmptyAndSayWhyIfTheOffsetCannotBeMeasured) {
  const Board board({"a630", "kgsl"}, {{"DENY", "submit"}});
  const VulkanRun run =
      measure("counters=adreno:General", scene("many --draws 5"), as_turnip(board));
  EXPECT_THAT(run.messages, testing::Contains(testing::HasSubstr("cannot be matched with rows")));
  EXPECT_EQ(run.capture.rows_of_type("draw").size(), run.statement.events.size());
  for (const Row& row : run.capture.rows) {
    EXPECT_EQ(row.counters.at("adreno:GPU Frequency"), "");
    EXPECT_TRUE(row.has_flag("disjoint"));
  }
}

TEST(AdrenoRowsRefused, TimesAreStillMeasured) {
  const Board board({"a630", "sysprof"});
  const VulkanRun run = measure("counters=adreno", scene("many --draws 5"), as_turnip(board));
  EXPECT_THAT(run.messages, testing::Contains(testing::HasSubstr("the option `devmem`")));
  EXPECT_THAT(board.log(), testing::Not(testing::Contains("/dev/mem opened")));
  const Rows draws = run.capture.rows_of_type("draw");
  EXPECT_EQ(draws.size(), run.statement.events.size());
  EXPECT_THAT(column(draws, &Row::time_us), testing::Each(testing::DoubleNear(103 / 19.2, 0.001)));
}

}  // namespace
}  // namespace drawmeter::test
