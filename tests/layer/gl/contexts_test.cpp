// Contexts that move and end, and the two APIs in one process.
#include <gmock/gmock.h>

#include "tests/layer/gl/run.h"
#include "tests/support/requirements.h"
#include "tests/support/sanitizers.h"

namespace drawmeter::test::gl {
namespace {

using namespace testing;

class GlEnding : public TestWithParam<std::tuple<const char*, const char*>> {};

// The spy sees to it that the last frame's stamps are still pending at the end.
TEST_P(GlEnding, TheLastFramesRowsArrive) {
  const auto [system, words] = GetParam();
  const VulkanRun run = measure("draw", scene(std::string("ending ") + system + " " + words),
                                {.environment = {{"SPY_LATE", "1"}}, .below = {GL_SPY}});
  EXPECT_EQ(run.capture.rows.size(), run.statement.events.size()) << run.err;
  EXPECT_EQ(run.capture.unmeasured_events(), 0);
  EXPECT_THAT(run.out, Not(AnyOf(HasSubstr("error"), HasSubstr("debug"))));
  EXPECT_THAT(lines_with(run.err, "written to"), SizeIs(1));
}

INSTANTIATE_TEST_SUITE_P(All, GlEnding,
                         Combine(Values("egl", "glx"),
                                 Values("exit", "release", "release destroy", "doom release",
                                        "switch destroy", "close", "release close", "thread",
                                        "thread move", "fork")));

TEST(GlContexts, EachIsAQueue) {
  const Capture capture = measure("draw", scene("ending switch")).capture;
  ASSERT_THAT(capture.metadata->queues, SizeIs(2));
  for (const Row& row : capture.rows) {
    EXPECT_EQ(row.queue == capture.rows[0].queue, (row.frame == 0) == (capture.rows[0].frame == 0));
  }
  EXPECT_EQ(capture.metadata->queues[0].api, "gl");
  EXPECT_EQ(capture.metadata->queues[0].readback, "host");
  EXPECT_THAT(capture.metadata->queues[0].clock_pairs, Not(IsEmpty()));
}

TEST(GlContexts, TheSidecarSaysWhichWindowEndedEachFrame) {
  const Capture capture = measure("draw", scene("two-windows glx")).capture;
  EXPECT_THAT(column(capture.rows, &Row::queue), ElementsAre(0, 0, 1, 0, 0, 1));
  EXPECT_EQ(capture.metadata->frame_kind, "present");
  EXPECT_THAT(capture.metadata->frame_windows, ElementsAre(Pair(2, "1001")));
  EXPECT_THAT(measure("draw", scene("basic glx")).capture.metadata->frame_windows, IsEmpty());
}

TEST(GlContexts, TheSidecarSaysWhatEndedTheFrames) {
  const Words command = scene("windowless");
  EXPECT_EQ(measure("draw", command).capture.metadata->frame_kind, "submit");
  EXPECT_EQ(measure("boundary=1ms", command).capture.metadata->frame_kind, "time");
}

TEST(GlContexts, WorkStrandedOnAnotherThreadIsCounted) {
  EXPECT_THAT(measure("draw", scene("stranded")).capture.metadata->unmeasured,
              ElementsAre(Pair("unfinished", 2)));
}

TEST(BothApis, ShareOneCaptureAndItsFrames) {
  const VulkanRun run = measure("draw", scene("both-apis"), {.vulkan = true});
  expect_a_row_per_event(run);
  EXPECT_THAT(column(run.capture.metadata->queues, &QueueInfo::api), ElementsAre("vulkan", "gl"));
  EXPECT_THAT(lines_with(run.err, "written to"), SizeIs(1));
}

TEST(BothApis, TheCommandSwitchesBothOn) {
  Words command = {DRAWMETER_COMMAND, "run", "-o", "both.csv", "--", GL_SCENE, "both-apis"};
  EXPECT_THAT(column(read_capture(run(std::nullopt, command).path("both.csv")).rows, &Row::type),
              ElementsAre("clear", "DrawArrays", "DrawArrays"));
}

TEST(BothApis, UnderZinkOneHalfMeasures) {
  const Conditions zink{
      .environment = {{"LIBGL_ALWAYS_SOFTWARE", "1"}, {"MESA_LOADER_DRIVER_OVERRIDE", "zink"}},
      .vulkan = true};
  for (const char* options : {"draw", "novk"}) {
    const VulkanRun run = measure(options, scene("basic glx"), zink);
    expect_a_row_per_event(run);
    ASSERT_THAT(run.capture.metadata->queues, SizeIs(1));
    EXPECT_THAT(run.capture.metadata->queues[0].device, HasSubstr("zink"));
  }
  const Capture capture = measure("nogl", scene("basic glx"), zink).capture;
  EXPECT_THAT(column(capture.metadata->queues, &QueueInfo::api), Each("vulkan"));
  // Zink joins draws and adds a quad of its own, but the triangles must add up.
  uint64_t vertices = 0;
  for (const Row& row : capture.rows) vertices += row.count % 3 == 0 ? row.count : 0;
  EXPECT_EQ(vertices, 5 * 27);
}

}  // namespace
}  // namespace drawmeter::test::gl
