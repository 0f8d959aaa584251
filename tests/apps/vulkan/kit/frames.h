#pragma once

#include "tests/apps/vulkan/kit/pipelines.h"

namespace scenes {

// Prints both, and reads a line. At the end of the input it no longer waits.
void wait_for_line(const char* word, uint32_t frame);

// Calls `frame` as --frames, --step and --window say, and then waits for the device.
void each_frame(Gpu& gpu, const std::function<void(uint32_t)>& frame);

// The same, for frames of one command buffer, which also heed --usage and --in-flight.
// The buffer begins with a barrier. With `marked`, its submit ends a frame of
// VK_EXT_frame_boundary.
void run_frames(Gpu& gpu, const Recorder& record, bool marked = false);

// What most scenes need: a device, a target and a pipeline that draws to it.
struct Canvas {
  explicit Canvas(const TargetSpec& spec = TargetSpec::parse(arguments().pass),
                  const Needs& needs = {});

  // Records a pass around `contents`, with the pipeline bound.
  void pass(Commands& commands, const std::function<void()>& contents) const;
  // Records a pass of --draws draws.
  void paint(Commands& commands) const;
  // Runs the frames, and states the picture and `buffers` as the results.
  void run(const Recorder& record, const std::vector<const Buffer*>& buffers = {});
  void state_picture(const std::vector<const Buffer*>& buffers = {});

  Gpu gpu;
  Target target;
  VkPipeline pipeline;
};

}  // namespace scenes
