// The .calls file of GL programs.
#include "tests/layer/gl/run.h"
#include "tests/layer/gl/upload_loop.h"
#include "tests/support/pacing.h"

namespace drawmeter::test::gl {
namespace {

TEST(GlCalls, FramesEndAsTheirSwapsReturn) {
  const VulkanRun window = measure("draw", scene("late glx"));
  expect_presented_frames(window, "glXSwapBuffers");
  EXPECT_EQ(window.capture.metadata.value().vsync, true);
  EXPECT_THAT(column(calls_of(window).in_frame(5).of("submit"), &CallRow::name),
              testing::ElementsAre("batch 6"));

  const VulkanRun pbuffer = measure("draw", scene("late"));
  expect_presented_frames(pbuffer, "eglSwapBuffers");
  EXPECT_EQ(pbuffer.capture.metadata.value().vsync, std::nullopt);
}

TEST(GlCalls, ASwapIntervalOf0IsNoVsync) {
  EXPECT_EQ(measure("frame", scene("late glx no-vsync")).capture.metadata.value().vsync, false);
}

TEST(GlCalls, TheWaitsOfIsolateAreNoSleep) {
  const Words command = scene("bottlenecks --frames 3");
  const VulkanRun run = measure("isolate", command);
  const Calls waits = calls_of(run).in_frame(1).of("isolate");
  EXPECT_GE(waits.calls(), run.capture.rows.size() / 3);
  EXPECT_EQ(waits.of("wait").size(), waits.size());
}

TEST(GlCalls, ALoopOfUploadsHasItsStallsAndNoneOfTheProgramsPauses) {
  expect_upload_loop(measure("draw", scene("upload-loop")));
}

class GlLateFor : public testing::TestWithParam<std::string> {};

TEST_P(GlLateFor, ItsTimeIsInThatKind) {
  const std::string window = GetParam() == "present" ? " glx" : "";
  const VulkanRun run = measure("draw", scene("late --cause " + GetParam() + window));
  expect_late_for(run, GetParam());
  const Calls uploads = calls_of(run).of("glTexSubImage2D");
  EXPECT_EQ(uploads.bytes(), uploads.calls() * 1024 * 1024 * 4);
}

INSTANTIATE_TEST_SUITE_P(GlCalls, GlLateFor,
                         testing::Values("compile", "allocate", "upload", "readback", "wait",
                                         "present", "cpu", "sleep"),
                         [](const auto& info) { return info.param; });

TEST(GlCalls, LinksAndFirstUsesHaveTheHashesOfTheRows) {
  const VulkanRun run = measure("draw", scene("late --cause first-use"));
  const Calls calls = calls_of(run);
  expect_first_uses(calls, run.capture);
  EXPECT_EQ(column(calls.of("glLinkProgram"), &CallRow::name),
            column(calls.of("first use"), &CallRow::name));
  // llvmpipe compiles inside the draw.
  const Calls late = calls.in_frame(late_frame);
  uint64_t cpu_ns = 0;
  for (const CallRow& row : late.of("first use")) cpu_ns += row.cpu_ns.value_or(row.ns());
  EXPECT_GT(cpu_ns, late.of("frame").at(0).cpu_ns.value() / 2);

  const VulkanRun window = measure("frame,start=38,count=4", scene("late --cause first-use"));
  EXPECT_THAT(calls_of(window).frames(), testing::ElementsAre(38, 39, 40, 41));
  expect_first_uses(calls_of(window), run.capture, 38);
}

}  // namespace
}  // namespace drawmeter::test::gl
