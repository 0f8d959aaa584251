// `stats` in Vulkan, held against what the scenes say that they drew.
#include "tests/layer/counters/cells.h"

namespace drawmeter::test {
namespace {

const std::string input_vertices = "stats:input_vertices";

TEST(VulkanStatistics, EachDrawHasItsVerticesPrimitivesAndInvocations) {
  const VulkanRun run = measure("counters=stats", scene("basic --draws 70"));
  const Rows draws = run.capture.rows_of_type("draw");
  ASSERT_EQ(draws.size(), 210);
  for (const Row& row : draws) {
    EXPECT_EQ(number_in(row, input_vertices), row.count);
    EXPECT_EQ(number_in(row, "stats:input_primitives"), row.count / 3);
    EXPECT_EQ(number_in(row, "stats:vs_invocations"), row.count);
    EXPECT_GT(number_in(row, "stats:fs_invocations"), 0);
    EXPECT_EQ(number_in(row, "stats:cs_invocations"), 0);
  }
  EXPECT_THAT(cells_of(run.capture.rows_of_type("pass begin"), input_vertices), Each(""));
  EXPECT_THAT(read_file(run.path("capture.csv.json")),
              HasSubstr("\"stats:input_vertices\": {\n      \"unit\": \"count\",\n"
                        "      \"additive\": true,\n      \"stalls\": true"));
}

TEST(VulkanStatistics, EachDispatchHasItsInvocations) {
  const auto check = [](const VulkanRun& run) {
    ASSERT_EQ(run.capture.rows.size(), 9);
    for (const Row& row : run.capture.rows) {
      EXPECT_EQ(number_in(row, "stats:cs_invocations"), row.count);
    }
  };
  check(measure_on(on_anv(), "counters=stats", scene("compute")));
  const VulkanRun run = measure("counters=stats", scene("compute"));
  if (on_newer_stack()) return check(run);
  EXPECT_THAT(run.messages, Contains(HasSubstr("this driver crashes if a dispatch is counted")));
  EXPECT_THAT(cells_of(run.capture.rows, "stats:cs_invocations"), Each(""));
}

void expect_vertices_of_events(const VulkanRun& run) {
  ASSERT_THAT(run.capture.rows, Not(IsEmpty()));
  auto event = run.statement.events.begin();
  for (const Row& row : run.capture.event_rows()) {
    uint64_t drawn = 0;
    for (uint64_t i = 0; i < row.event_count; ++i, ++event) {
      if (event->type == "draw") drawn += event->count;
    }
    EXPECT_EQ(number_in(row, input_vertices), drawn) << row;
  }
}

TEST(VulkanStatistics, EveryModeAddsUpItsEvents) {
  for (const std::string& mode : Words{"shader", "rt", "batch", "frame", "isolate", "interval=2"}) {
    const std::string options = mode + ",counters=stats";
    expect_vertices_of_events(measure(options, scene("subpasses --frames 2")));
    expect_vertices_of_events(measure_on(on_anv(), options, scene("secondaries --usage reused")));
  }
}

TEST(VulkanStatistics, EveryViewIsCounted) {
  const Rows draws = measure("counters=stats", scene("multiview")).capture.rows_of_type("draw");
  ASSERT_THAT(draws, Not(IsEmpty()));
  for (const Row& row : draws) EXPECT_EQ(number_in(row, input_vertices), 2 * row.count);
}

TEST(VulkanStatistics, YieldToTheProgramsOwnQuery) {
  const Words command = scene("own_queries --hash");
  const std::string hash = run_without_us(command).statement.hash;
  for (const std::string& mode : Words{"draw", "frame"}) {
    const VulkanRun run = measure(mode + ",counters=stats", command);
    EXPECT_EQ(run.statement.hash, hash);
    EXPECT_THAT(cells_of(run.capture.rows_of_type("draw"), input_vertices),
                AllOf(Not(IsEmpty()), Each("")));
  }
}

TEST(VulkanStatistics, EachRunOfAPendingBufferHasItsOwn) {
  const RigRun run = measure_on(on_anv({{"LATENCY_US", "20000"}}), "counters=stats",
                                scene("basic --frames 9 --in-flight 3 --usage simultaneous"));
  expect_exact(run);
  for (const Row& row : run.capture.event_rows()) {
    EXPECT_EQ(number_in(row, input_vertices), row.count);
  }
}

TEST(VulkanStatistics, AComputeQueueCountsOnlyWhatItMay) {
  const RigRun run = measure_on(on_mock(), "counters=stats", scene("queues --frames 1"));
  expect_accounted(run);
  for (const Row& row : run.capture.rows_of_type("compute")) {
    EXPECT_EQ(number_in(row, "stats:cs_invocations"), work_in(row, run.trace).items);
  }
}

TEST(VulkanStatistics, AnUnknownNameOrSourceLeavesTheRestMeasured) {
  const RigRun run = measure_on(on_mock(), "counters=stats:vs_invocatons+stat+gl+" + input_vertices,
                                scene("basic"));
  expect_exact(run);
  EXPECT_THAT(run.messages, AllOf(Contains(HasSubstr("did you mean 'vs_invocations'")),
                                  Contains(HasSubstr("did you mean 'stats'?")),
                                  Contains(HasSubstr("gl: it counts only the work of GL"))));
  EXPECT_EQ(run.capture.rows.at(0).counters.size(), 1);
}

class AwkwardForStatistics : public testing::TestWithParam<std::string> {};

TEST_P(AwkwardForStatistics, IsUnharmedAndAnyCountIsTrue) {
  const Words command = scene(GetParam() + " --frames 2 --hash");
  const std::string hash = run_without_us(command, {.validation = false}).statement.hash;
  const VulkanRun whole = measure("frame,counters=stats", command);
  const VulkanRun run = measure("isolate,counters=stats", command);
  EXPECT_THAT((Words{whole.statement.hash, run.statement.hash}), Each(hash));
  expect_rows_cover(run.capture, run.statement.events);
  for (const Row& row : run.capture.rows_of_type("draw")) {
    if (row.has_flag("merged")) continue;
    EXPECT_THAT(row.counters.at(input_vertices), testing::AnyOf("", std::to_string(row.count)));
  }
}

INSTANTIATE_TEST_SUITE_P(, AwkwardForStatistics,
                         testing::Values("mixed", "mesh", "subpasses", "suspended_across",
                                         "repeats", "secondaries_twice", "secondaries_nested",
                                         "transfers", "transform_feedback", "devices", "threads",
                                         "no_cleanup"),
                         words_as_name);

}  // namespace
}  // namespace drawmeter::test
