// Several queues and families.
#include <gmock/gmock.h>

#include <set>

#include "tests/layer/vulkan/rigs/rig.h"

namespace drawmeter::test {
namespace {

using testing::Each;
using testing::ElementsAre;

// In each of its 3 frames, `queues` has 5 events on a graphics queue and 1 on the transfer queue.
constexpr uint64_t untimed_events = 3 * 5, transfer_events = 3;

// Expects our queue numbers and the mock's to pair off, and returns how many there are.
size_t count_queues(const RigRun& run) {
  std::map<uint64_t, uint64_t> context_at;
  for (const Work& work : run.trace.work) context_at[work.start] = work.context;
  std::set<std::pair<uint64_t, uint64_t>> pairs;
  std::set<uint64_t> queues, contexts;
  for (const Row& row : run.capture.event_rows()) {
    pairs.emplace(row.queue, context_at.at(row.draw_start));
    queues.insert(row.queue);
    contexts.insert(context_at.at(row.draw_start));
  }
  EXPECT_EQ(pairs.size(), queues.size());
  EXPECT_EQ(pairs.size(), contexts.size());
  return queues.size();
}

RigRun measure_all_queues(const std::string& options, const Environment& knobs) {
  RigRun run = measure_on(on_mock(knobs), options, scene("queues"));
  expect_accounted(run);
  expect_true_times(run.capture, run.trace, run.statement.events);
  return run;
}

TEST(MockQueues, EveryFamilyWithTimestampsIsMeasured) {
  for (const char* options : {"draw", "shader", "rt", "batch", "draw,isolate"}) {
    SCOPED_TRACE(options);
    const RigRun run = measure_all_queues(options, {{"LATENCY_US", "500"}});
    EXPECT_EQ(run.capture.metadata->unmeasured, (Unmeasured{{"no_timestamps", untimed_events}}));
    EXPECT_EQ(count_queues(run), 4);
  }
}

TEST(MockQueues, WithoutHostResetATransferQueueIsCounted) {
  const RigRun run = measure_all_queues("draw", {{"HOST_QUERY_RESET", "0"}});
  EXPECT_EQ(run.capture.metadata->unmeasured,
            (Unmeasured{{"no_timestamps", untimed_events}, {"no_readback", transfer_events}}));
  EXPECT_EQ(count_queues(run), 3);
}

class MockReadback : public testing::TestWithParam<const char*> {
 protected:
  static Launch rig() {
    return on_mock({{"HOST_QUERY_RESET", GetParam()}, {"LATENCY_US", "2000"}});
  }
};

TEST_P(MockReadback, PendingFramesGetTheirOwnTimes) {
  for (const std::string usage : {"one-time", "reused", "simultaneous"}) {
    SCOPED_TRACE(usage);
    expect_exact(
        measure_on(rig(), "draw", scene("basic --frames 12 --in-flight 3 --usage " + usage)));
  }
}

TEST_P(MockReadback, MultiviewStampsTakeAQueryForEachView) {
  for (const std::string pass : {"multiview", "dynamic+multiview"}) {
    SCOPED_TRACE(pass);
    expect_exact(
        measure_on(rig(), "draw", scene("basic --draws 300 --usage reused --pass " + pass)));
  }
}

// Stamps inside the buffer would be written by both executions at once.
TEST_P(MockReadback, ABufferOnTwoQueuesAtOnceIsTimedFromOutside) {
  const RigRun run = measure_on(rig(), "draw", scene("both-queues"));
  expect_exact(run);
  EXPECT_EQ(run.capture.rows.size(), 6);
  EXPECT_THAT(column(run.capture.rows, &Row::flags), Each(ElementsAre("merged")));
  EXPECT_EQ(count_queues(run), 2);
}

TEST_P(MockReadback, AStuckQueueHoldsBackNoOtherQueuesRows) {
  VulkanProgram program("draw,file=capture.csv", scene("stuck-queue --step"), rig());
  program.run_to_frame(2);
  const std::string path = program.path("capture.csv");
  program.process().wait_until("two frames' draws were written", [&] {
    return exists(path) && lines_with(read_file(path), ",draw,").size() == 6;
  });
  EXPECT_FALSE(contains(read_file(path), "compute"));
  RigRun run(program.finish());
  run.capture = read_capture(path);
  expect_exact(run);
}

TEST_P(MockReadback, WorkThatIsStuckAtExitIsCounted) {
  const RigRun run = measure_on(rig(), "draw", scene("stuck-at-exit"));
  expect_accounted(run);
  EXPECT_EQ(run.capture.metadata->unmeasured, (Unmeasured{{"unfinished", 1}}));
}

INSTANTIATE_TEST_SUITE_P(, MockReadback, testing::Values("1", "0"), [](const auto& info) {
  return info.index == 0 ? "OnTheHost" : "OnTheGpu";
});

}  // namespace
}  // namespace drawmeter::test
