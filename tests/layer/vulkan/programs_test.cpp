// Programs that we did not write. What they draw is known from their source or their own output.
#include <csignal>

#include "tests/layer/vulkan/common.h"

namespace drawmeter::test {
namespace {

// The validation messages that a program earns without us, by their identifiers.
Words faults_of(const Words& command, Launch launch) {
  launch.own_faults = {""};
  Words faults;
  for (const std::string& message : run_without_us(command, launch).validation_messages) {
    const size_t from = message.find("[ ");
    faults.push_back(message.substr(from, message.find(" ]", from) - from));
  }
  return faults;
}

VulkanRun measure_foreign(const std::string& options, const Words& command, Launch launch) {
  for (const std::string& fault : faults_of(command, launch)) launch.own_faults.push_back(fault);
  VulkanRun run = measure(options, command, launch);
  EXPECT_EQ(run.capture.unmeasured_events(), 0);
  return run;
}

std::map<uint64_t, size_t> rows_per_frame(const Rows& rows) {
  std::map<uint64_t, size_t> counts;
  for (const Row& row : rows) ++counts[row.frame];
  return counts;
}

Rows draws_of(const Capture& capture) {
  Rows draws = capture.rows;
  std::erase_if(draws, [](const Row& row) { return !row.type.starts_with("draw"); });
  return draws;
}

TEST(Programs, Vkcubepp) {
  const Rows draws = draws_of(measure("draw", vkcube("vkcubepp", 20), {.display = true}).capture);
  EXPECT_EQ(column(draws, &Row::frame), numbers(0, 20));
  EXPECT_THAT(draws, Each(Field(&Row::count, 36)));
}

// It runs until it is killed.
TEST(Programs, Direct3D12Gears) {
  Launch launch{.display = true, .status = 128 + SIGKILL};
  if (on_newer_stack())
    launch.own_faults = {"VUID-vkCreateDevice-ppEnabledExtensionNames-01387",
                         "SYNC-HAZARD-PRESENT-AFTER-WRITE"};
  VulkanProgram program("isolate,start=2,count=5,file=capture.csv",
                        {require_program("vkd3d-gears", "vkd3d-demos")}, launch);
  const std::string path = program.path("capture.csv");
  program.process().wait_until("five frames were written", [&] {
    return exists(path) && lines_with(read_file(path), ",draw indexed,").size() >= 30;
  });
  program.process().signal(SIGKILL);
  const VulkanRun run = program.finish();
  EXPECT_THAT(rows_per_frame(draws_of(read_capture(path))),
              AllOf(SizeIs(5), Each(testing::Pair(testing::_, 6))));
}

TEST(Programs, Glmark2OverZink) {
  require_program("glmark2", "glmark2-x11");
  const Launch launch{
      .environment = {{"LIBGL_ALWAYS_SOFTWARE", "1"}, {"MESA_LOADER_DRIVER_OVERRIDE", "zink"}},
      .display = true};
  const VulkanRun run =
      measure_foreign("draw,nogl", split("glmark2 -s 160x120 -b build:nframes=20", ' '), launch);
  ASSERT_THAT(run.out, HasSubstr("zink"));
  // The model is a horse of 7,172 triangles.
  EXPECT_THAT(draws_of(run.capture), AllOf(SizeIs(20), Each(Field(&Row::count, 3 * 7172))));
}

TEST(Programs, AReplayGivesTheRowsOfTheOriginal) {
  const std::string replay = require_program("gfxrecon-replay", "gfxreconstruct");
  const Launch recording{.environment = {{"VK_INSTANCE_LAYERS", "VK_LAYER_LUNARG_gfxreconstruct"},
                                         {"GFXRECON_CAPTURE_FILE", "cube.gfxr"},
                                         {"GFXRECON_CAPTURE_FILE_TIMESTAMP", "false"}},
                         .display = true,
                         .debian_stack = true};
  const Words cube = {require_program("vkcube", "vulkan-tools"), "--c", "10"};
  const VulkanRun recorded = run_without_us(cube, recording);
  const Rows original =
      draws_of(measure("draw", cube, {.display = true, .debian_stack = true}).capture);
  const Rows replayed = draws_of(
      measure_foreign("draw", {replay, recorded.path("cube.gfxr")}, {.display = true}).capture);
  EXPECT_EQ(column(replayed, &Row::frame), numbers(0, 10));
  EXPECT_EQ(column(replayed, &Row::count), column(original, &Row::count));
  EXPECT_EQ(column(replayed, &Row::fs), column(original, &Row::fs));
}

TEST(Programs, FfmpegFiltersTheSamePixels) {
  require_program("ffmpeg", "ffmpeg");
  const Words command = split(
      "ffmpeg -v error -init_hw_device vulkan=v -filter_hw_device v -f lavfi -i "
      "testsrc2=s=160x120:r=10:d=1 "
      "-vf format=yuv420p,hwupload,avgblur_vulkan,hwdownload,format=yuv420p -f md5 -",
      ' ');
  // It cannot create its semaphores on the newer lavapipe, with or without us.
  const Words md5 =
      lines_with(run_without_us(command, {.validation = false, .debian_stack = true}).out, "MD5=");
  ASSERT_THAT(md5, SizeIs(1));
  const VulkanRun run = measure_foreign("isolate", command, {.debian_stack = true});
  EXPECT_EQ(lines_with(run.out, "MD5="), md5);
  // Ten pictures, each blurred along one axis and then the other.
  EXPECT_THAT(run.capture.rows_of_type("compute"), SizeIs(20));
}

TEST(Programs, Mpv) {
  require_program("mpv", "mpv");
  // mpv takes a software device only when it is named.
  const std::string device =
      measure("frame", scene("compute")).capture.metadata->queues.at(0).device;
  Words command = split(
      "mpv --no-config --vo=gpu --gpu-api=vulkan --untimed --frames=10 "
      "av://lavfi:testsrc2=s=160x120",
      ' ');
  command.push_back("--vulkan-device=" + device);
  // It does this in most runs without us too, but not in all.
  const Launch launch{.display = true, .own_faults = {"VUID-vkDestroySemaphore-semaphore-01137"}};
  const Capture capture = measure_foreign("draw", command, launch).capture;
  // A redraw of the window is a draw too.
  EXPECT_THAT(rows_per_frame(draws_of(capture)), SizeIs(testing::Ge(10)));
  EXPECT_THAT(column(draws_of(capture), &Row::label), Each(Not(IsEmpty())));
}

}  // namespace
}  // namespace drawmeter::test
