// The .calls file of Vulkan programs.
#include "tests/layer/vulkan/common.h"
#include "tests/support/pacing.h"

namespace drawmeter::test {
namespace {

VulkanRun measure_late(const std::string& cause, const std::string& options = "draw") {
  return measure(options, scene("late --window --cause " + cause),
                 {.validation = cause == "none", .display = true});
}

TEST(Calls, FramesEndAsTheirPresentsReturn) {
  const VulkanRun run = measure_late("none");
  expect_presented_frames(run, "vkQueuePresentKHR");
  EXPECT_EQ(run.capture.metadata.value().vsync, true);
  const Calls calls = calls_of(run).in_frame(5);
  EXPECT_THAT(calls.of("acquire"), SizeIs(1));
  // The scene's own buffer, and the one that prepares the image to be presented.
  EXPECT_EQ(calls.of("record").calls(), 2);
  EXPECT_THAT(column(calls.of("submit"), &CallRow::name), ElementsAre("batch 6", ""));
}

class LateFor : public testing::TestWithParam<std::string> {};

TEST_P(LateFor, ItsTimeIsInThatKind) {
  if (GetParam() == "present" && on_newer_stack()) {
    GTEST_SKIP() << "this Mesa's acquire does not wait for the X server";
  }
  expect_late_for(measure_late(GetParam()), GetParam() == "present" ? "acquire" : GetParam());
}

INSTANTIATE_TEST_SUITE_P(Calls, LateFor,
                         testing::Values("compile", "allocate", "wait", "present", "cpu", "sleep"),
                         test_name);

TEST(Calls, CompilesAndFirstUsesHaveTheHashesOfTheRows) {
  const VulkanRun run = measure_late("first-use");
  const Calls calls = calls_of(run);
  expect_first_uses(calls, run.capture);
  EXPECT_THAT(column(calls.of("vkCreateGraphicsPipelines"), &CallRow::name),
              testing::UnorderedElementsAreArray(column(calls.of("first use"), &CallRow::name)));

  const Calls window = calls_of(measure_late("first-use", "frame,start=38,count=4"));
  EXPECT_EQ(window.frames(), numbers(38, 4));
  expect_first_uses(window, run.capture, 38);
}

TEST(Calls, AFirstUseInAReusedSecondaryIsReportedOnce) {
  const Calls calls = calls_of(measure("rt", scene("secondaries --usage reused")));
  // The scene has one graphics and one compute pipeline.
  EXPECT_THAT(column(calls.of("first use"), &CallRow::frame), ElementsAre(0, 0));
}

TEST(Calls, ASubmitNamesAllItsBatches) {
  const VulkanRun run = measure("batch", scene("heavy_batch --heavy 9 --frames 2"));
  EXPECT_EQ(column(run.capture.rows, &Row::batch), numbers(1, 16));
  EXPECT_THAT(column(calls_of(run).in_frame(1).of("submit"), &CallRow::name),
              ElementsAre("batch 9-16"));
  EXPECT_EQ(run.capture.metadata.value().vsync, std::nullopt);
}

}  // namespace
}  // namespace drawmeter::test
