// What the sidecar says about the ends of frames.
#include <gmock/gmock.h>

#include "tests/measure/fake_gpu.h"

namespace drawmeter::test {
namespace {

using Signal = FrameClock::Signal;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

// After each of some work: `s` is a submit, `m` a mark, a capital a present to that window.
Metadata after(const std::string& options, std::string_view steps) {
  FakeGpu gpu(options);
  FrameControl& frames = gpu.session().frames();
  for (const char step : steps) {
    gpu.submit(gpu.primary().event(1));
    if (step == 's') frames.signal(Signal::submit);
    if (step == 'm') frames.signal(Signal::mark);
    if (step >= 'A' && step <= 'Z') frames.signal(Signal::present, step);
  }
  return *gpu.finish().metadata;
}

TEST(FrameKind, IsWhatEndedMostCapturedFrames) {
  EXPECT_EQ(after("", "ssAAA").frame_kind, "present");
  EXPECT_EQ(after("", "sssA").frame_kind, "submit");
  EXPECT_EQ(after("start=3", "sssA").frame_kind, "present");
  EXPECT_EQ(after("", "mAmAm").frame_kind, "marked");
  EXPECT_EQ(after("boundary=submit", "sAsA").frame_kind, "submit");
}

TEST(FrameKind, IsWhatWouldHaveEndedAFrameIfNoneEnded) {
  EXPECT_EQ(after("", ".").frame_kind, "submit");
  EXPECT_EQ(after("boundary=present", "s").frame_kind, "present");
  EXPECT_EQ(after("boundary=1000s", "sA").frame_kind, "time");
}

TEST(FrameWindows, AreListedFromTheSecondWindowOn) {
  EXPECT_THAT(after("", "AAA").frame_windows, IsEmpty());
  EXPECT_THAT(after("", "BBABCm").frame_windows, ElementsAre(Pair(2, "102-")));
  EXPECT_THAT(after("start=3,count=2", "ABCABC").frame_windows, ElementsAre(Pair(3, "01")));
}

TEST(FrameWindows, AreBounded) {
  FrameLog log;
  for (uint64_t frame = 0; frame < 300'000; ++frame) {
    log.note_present(frame % 40 + 1);
    log.add(frame, FrameKind::present, frame % 40 + 1);
  }
  const std::vector<FrameWindows> listed = log.take_windows();
  ASSERT_EQ(listed.size(), 1);
  EXPECT_EQ(listed[0].windows.size(), 200'000);
  EXPECT_EQ(listed[0].windows.substr(32, 9), "xyz----01");
}

}  // namespace
}  // namespace drawmeter::test
