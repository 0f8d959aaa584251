// Where the capture goes, and what stands beside it.
#include <ctime>

#include "tests/layer/vulkan/common.h"

namespace drawmeter::test {
namespace {

TEST(Output, StderrGetsTheHeaderAndTheRows) {
  const VulkanRun run = run_vulkan("quiet", scene("basic"));
  expect_rows_cover(parse_capture(run.err), run.statement.events);
}

TEST(Output, StdoutIsLeftToTheProgram) {
  EXPECT_EQ(run_vulkan("draw", scene("basic")).out, run_without_us(scene("basic")).out);
}

TEST(Output, AFileNameMaySpellOptions) {
  const std::string name = "cpu,nogl,count=1.csv";
  const VulkanRun run = run_vulkan("file=\"" + name + "\"", scene("basic"));
  expect_rows_cover(read_capture(run.path(name)), run.statement.events);
}

TEST(Output, PlaceholdersGiveThePidAndTheName) {
  const VulkanRun run = run_vulkan("file=%n-%p.csv", scene("basic"));
  const std::string name = "vulkan_scene-" + std::to_string(run.pid) + ".csv";
  expect_rows_cover(read_capture(run.path(name)), run.statement.events);
}

TEST(Output, ZstIsTheSameTextCompressed) {
  const VulkanRun run = run_vulkan("file=capture.csv.zst", scene("many --draws 100"));
  const Capture capture = read_capture(run.path("capture.csv.zst"));
  expect_rows_cover(capture, run.statement.events);
  EXPECT_LT(read_file(run.path("capture.csv.zst")).size(), 50 * capture.rows.size());
}

TEST(Output, AnOlderCaptureIsReplaced) {
  const TempFolder folder;
  write_file(folder / "old.csv", std::string(100'000, 'x'));
  const VulkanRun run = run_vulkan("file=" + folder / "old.csv", scene("basic"));
  expect_rows_cover(read_capture(folder / "old.csv"), run.statement.events);
  EXPECT_THAT(names_in(folder.path()), ElementsAre("old.csv", "old.csv.calls", "old.csv.json"));
}

TEST(Output, TheJsonNamesTheProgramTheOptionsAndTheDevice) {
  const VulkanRun run = measure("rt,isolate", scene("basic --frames 2"));
  const Metadata& metadata = *run.capture.metadata;
  EXPECT_EQ(metadata.program, "vulkan_scene");
  EXPECT_EQ(metadata.pid, run.pid);
  EXPECT_EQ(metadata.command, scene("basic --frames 2"));
  EXPECT_EQ(metadata.options, "rt,file=" + run.path("capture.csv") + ",isolate");
  ASSERT_THAT(metadata.queues, SizeIs(1));
  EXPECT_EQ(metadata.queues[0].api, "vulkan");
  EXPECT_THAT(metadata.queues[0].device, HasSubstr("llvmpipe"));
  EXPECT_THAT(metadata.queues[0].driver, HasSubstr("Mesa"));
  EXPECT_EQ(metadata.queues[0].tick_ns, 1);
}

int64_t monotonic_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

TEST(Output, ClockPairsPlaceTheRowsWithinTheRun) {
  const int64_t began = monotonic_now();
  const Capture capture = measure("rt", scene("basic")).capture;
  const int64_t ended = monotonic_now();
  ASSERT_THAT(capture.metadata->queues.at(0).clock_pairs, Not(IsEmpty()));
  for (const auto& [ticks, ns] : capture.metadata->queues[0].clock_pairs) {
    EXPECT_GT(static_cast<int64_t>(capture.rows.front().draw_start - ticks + ns), began);
    EXPECT_LT(static_cast<int64_t>(capture.rows.back().draw_end - ticks + ns), ended);
  }
}

}  // namespace
}  // namespace drawmeter::test
