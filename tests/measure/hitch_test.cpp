#include <gmock/gmock.h>

#include <thread>

#include "config/option_string.h"
#include "measure/rows/hitch_filter.h"
#include "tests/measure/fake_gpu.h"

namespace drawmeter::test {
namespace {

using testing::ElementsAre;

// The limit is far above what any frame can take on the CPU.
constexpr uint64_t over_the_limit = 600'000'000;

Capture with_slow_frames(const std::string& options, const std::set<int>& slow) {
  FakeGpu gpu("hitch=1000s," + options);
  for (int frame = 0; frame < 30; ++frame, gpu.present()) {
    // Only the two together exceed it.
    for (int i = 0; i < 2; ++i) {
      gpu.submit(gpu.primary().event(slow.contains(frame) ? over_the_limit : 1));
    }
  }
  return gpu.finish();
}

TEST(Hitch, WritesSlowFramesWholeWithThoseBefore) {
  const Capture capture = with_slow_frames("draw", {1, 10, 12, 29});
  EXPECT_THAT(capture.frames(), ElementsAre(0, 1, 7, 8, 9, 10, 11, 12, 26, 27, 28, 29));
  EXPECT_EQ(capture.events(), 24);
  EXPECT_EQ(capture.unmeasured_events(), 0);
}

TEST(Hitch, HistoryIsAsLongAsAsked) {
  EXPECT_THAT(with_slow_frames("frame,history=0", {5, 20}).frames(), ElementsAre(5, 20));
  EXPECT_THAT(with_slow_frames("rt,history=1", {5, 20}).frames(), ElementsAre(4, 5, 19, 20));
  EXPECT_THAT(with_slow_frames("rt", {}).rows, testing::IsEmpty());
}

TEST(Hitch, AFrameThatIsSlowOnTheCpuCountsAndIsWrittenWhileTheProgramRuns) {
  FakeGpu gpu("hitch=20ms,history=0,start=1,count=1");
  gpu.present();
  gpu.submit(gpu.primary().event(1));
  std::this_thread::sleep_for(std::chrono::milliseconds(25));
  gpu.present();
  EXPECT_TRUE(gpu.wait_for_rows(1));
}

TEST(Hitch, HoldsOnlyItsHistory) {
  struct : Sink {
    void add(const drawmeter::Row&) override { ADD_FAILURE(); }
  } nowhere;
  const Options options = parse_options("hitch=1s")->options;
  Tally tally;
  RowBudget budget(4);
  HitchFilter filter(options, nowhere, tally, budget);
  for (uint64_t frame = 0; frame < 1000; ++frame) {
    filter.add({.frame = frame, .events = 1});
    filter.note(RoundEnd{.settled = frame + 1, .frame = frame + 1});
  }
  EXPECT_EQ(tally.events_passed_over, 997);
  EXPECT_TRUE(budget.take(4));
}

TEST(Hitch, AHistoryThatDoesNotFitLosesItsOldestFramesAndNotTheSlowOne) {
  FakeGpu gpu("hitch=1000s,history=600,buffer_size=100");
  for (int frame = 0; frame < 40; ++frame) {
    // The slow frame needs more room than the history has left.
    const int events = frame == 39 ? 60 : 10;
    FakeBuffer& buffer = gpu.primary();
    for (int i = 0; i < events; ++i) buffer.event(frame == 39 ? over_the_limit : 1);
    gpu.submit(buffer);
    gpu.present();
    ASSERT_TRUE(os::wait_for_zero([&] { return 100 - gpu.session().budget().room(); }));
  }
  const Capture capture = gpu.finish();
  EXPECT_EQ(capture.unmeasured_events(), 0);
  EXPECT_THAT(capture.frames(), testing::IsSupersetOf({36, 37, 38, 39}));
  EXPECT_GE(capture.frames().at(0), 29);
}

}  // namespace
}  // namespace drawmeter::test
