// The way from a submit to the file, when things wait or go wrong.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "measure/submission.h"
#include "tests/measure/fake_gpu.h"

namespace drawmeter::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

FakeGpu::Gate closed_gate() { return std::make_shared<std::atomic<bool>>(false); }

uint64_t unmeasured(FakeGpu& gpu, Unmeasured reason) {
  return gpu.session().tally().unmeasured[static_cast<size_t>(reason)];
}

TEST(Session, BeyondTheBufferSizeWholeExecutionsAreDroppedAndCounted) {
  FakeGpu gpu("draw,buffer_size=7");
  const FakeGpu::Gate gate = closed_gate();
  FakeBuffer& three = gpu.primary().event(1).event(1).event(1);
  for (int i = 0; i < 4; ++i) gpu.submit({&three}, 0, gate);
  *gate = true;
  ASSERT_TRUE(gpu.wait_for_rows(6));
  gpu.submit(three);
  const Capture capture = gpu.finish();
  EXPECT_EQ(capture.events(), 9);
  EXPECT_THAT(capture.metadata->unmeasured, ElementsAre(Pair("buffer_full", 6)));
}

TEST(Session, AStuckQueueHoldsBackNoOther) {
  FakeGpu gpu("frame");
  gpu.submit({&gpu.primary().event(1).event(1)}, 0, closed_gate());
  gpu.submit(gpu.primary().event(5), 1);
  gpu.present();
  EXPECT_TRUE(gpu.wait_for_rows(1));
  const Capture capture = gpu.finish();
  EXPECT_THAT(column(capture.rows, &Row::time_us), ElementsAre(5));
  EXPECT_THAT(capture.metadata->unmeasured, ElementsAre(Pair("unfinished", 2)));
}

TEST(Session, AFramesRowWaitsForAllItsWork) {
  FakeGpu gpu("frame");
  const FakeGpu::Gate gate = closed_gate();
  gpu.submit(gpu.primary().event(1));
  gpu.submit({&gpu.primary().event(2)}, 0, gate);
  gpu.submit(gpu.primary().event(4), 1);
  gpu.present();
  ASSERT_TRUE(gpu.wait_for_rows(1));
  *gate = true;
  EXPECT_THAT(column(gpu.finish().rows, &Row::time_us), ElementsAre(4, 3));
}

TEST(Session, AFailedSubmitLeavesNoTrace) {
  FakeGpu gpu("draw,buffer_size=1");
  EXPECT_TRUE(Submission(gpu.session(), gpu.queue(0))
                  .add({gpu.primary().push("lost").event(1).recording()}));
  gpu.submit(gpu.primary().event(2));
  const Capture capture = gpu.finish();
  ASSERT_THAT(column(capture.rows, &Row::batch), ElementsAre(1));
  EXPECT_EQ(capture.rows[0].label, "");
  EXPECT_EQ(capture.unmeasured_events(), 0);
}

TEST(Session, AFullDiskEndsMeasuringAndIsCounted) {
  FakeGpu gpu("draw,file=/dev/full");
  gpu.submit(gpu.primary().event(1).event(1));
  gpu.session().finish();
  EXPECT_EQ(gpu.session().tally().rows, 0);
  EXPECT_EQ(unmeasured(gpu, Unmeasured::output_failed), 2);
}

TEST(Session, AStalledReaderBlocksNoSubmitAndEveryEventIsAccountedFor) {
  const TempFolder folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const int reader = open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
  FakeGpu gpu("draw,buffer_size=5000,file=" + folder / "pipe");
  FakeBuffer& buffer = gpu.primary();
  for (int i = 0; i < 100; ++i) buffer.event(1);
  for (int i = 0; i < 200; ++i) gpu.submit(buffer);
  gpu.session().finish();

  const uint64_t dropped = unmeasured(gpu, Unmeasured::buffer_full);
  const uint64_t stalled = unmeasured(gpu, Unmeasured::output_stalled);
  const uint64_t written = gpu.session().tally().rows;
  std::string text(1 << 20, 0);
  text.resize(read(reader, text.data(), text.size()));
  close(reader);
  EXPECT_EQ(parse_capture(text).events(), written);
  EXPECT_GT(dropped, 10'000);
  EXPECT_EQ(written + dropped + stalled, 20'000);
}

}  // namespace
}  // namespace drawmeter::test
