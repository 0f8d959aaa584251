// vkcube records three simultaneous-use buffers once, and draws 36 vertices a frame.
#include "tests/layer/vulkan/common.h"

namespace drawmeter::test {
namespace {

void expect_a_cube_a_frame(const Capture& capture, const Numbers& frames) {
  const Rows draws = capture.rows_of_type("draw");
  EXPECT_EQ(column(draws, &Row::frame), frames);
  EXPECT_THAT(draws, Each(AllOf(Field(&Row::count, 36), Field(&Row::event_count, 1))));
  EXPECT_EQ(capture.unmeasured_events(), 0);
}

TEST(Cube, TwentyFramesGiveTwentyDraws) {
  const Capture capture = measure("draw", vkcube("vkcube", 20), {.display = true}).capture;
  expect_a_cube_a_frame(capture, numbers(0, 20));
  EXPECT_EQ(capture.metadata->frame_kind, "present");
  EXPECT_THAT(capture.rows_of_type("draw"),
              Each(AllOf(Flagged("tiled"), Field(&Row::target, testing::StartsWith("500x500 ")))));
}

TEST(Cube, AWindowCoversBuffersRecordedAtTheStart) {
  const VulkanRun run =
      measure("isolate,start=20,count=3", vkcube("vkcube", 25), {.display = true});
  expect_a_cube_a_frame(run.capture, numbers(20, 3));
  EXPECT_THAT(run.capture.rows, Each(Not(Flagged("tiled"))));
}

}  // namespace
}  // namespace drawmeter::test
