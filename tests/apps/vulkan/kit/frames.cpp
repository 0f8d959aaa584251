#include "tests/apps/vulkan/kit/frames.h"

#include <cstdio>

#include "tests/apps/vulkan/kit/frame_boundary.h"
#include "tests/apps/vulkan/kit/window.h"

namespace scenes {
namespace {

VkCommandBufferUsageFlags usage_flags(const std::string& usage) {
  if (usage == "one-time") return one_time;
  if (usage == "simultaneous") return simultaneous;
  if (usage == "reused") return reused;
  throw std::invalid_argument("no such usage: " + usage);
}

}  // namespace

void wait_for_line(const char* word, uint32_t frame) {
  printf("%s %u\n", word, frame);
  fflush(stdout);
  for (int c = 0; c != '\n' && c != EOF;) c = getchar();
}

void each_frame(Gpu& gpu, const std::function<void(uint32_t)>& frame) {
  std::optional<Window> window;
  if (arguments().window) window.emplace(gpu);
  for (uint32_t number = 0; number < arguments().frames; ++number) {
    if (arguments().step) wait_for_line("waiting", number);
    if (window) window->acquire();
    frame(number);
    if (window) window->present();
  }
  check(vkDeviceWaitIdle(gpu.device));
}

void run_frames(Gpu& gpu, const Recorder& record, bool marked) {
  const VkCommandBufferUsageFlags flags = usage_flags(arguments().usage);
  const uint32_t in_flight = arguments().in_flight;
  std::vector<VkFence> fences;
  std::vector<Commands> buffers;
  for (uint32_t i = 0; i < in_flight; ++i) {
    fences.push_back(
        gpu.make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}));
    if (i == 0 || flags != simultaneous) buffers.emplace_back(gpu);
  }
  each_frame(gpu, [&](uint32_t frame) {
    Commands& commands = buffers[frame % buffers.size()];
    if (flags == one_time || frame < buffers.size()) {
      commands.begin(flags);
      commands.barrier();
      record(commands);
      commands.end();
    }
    const FrameEnd end{.id = frame};
    submit(gpu.queue(), {{.buffers = {&commands}, .next = marked ? &end : nullptr}},
           fences[frame % in_flight]);
    if (frame + 1 < in_flight) return;
    VkFence oldest = fences[(frame + 1) % in_flight];
    check(vkWaitForFences(gpu.device, 1, &oldest, VK_TRUE, UINT64_MAX));
    check(vkResetFences(gpu.device, 1, &oldest));
  });
}

Canvas::Canvas(const TargetSpec& spec, const Needs& needs)
    : gpu(needs), target(gpu, spec), pipeline(graphics_pipeline(gpu, target)) {}

void Canvas::pass(Commands& commands, const std::function<void()>& contents) const {
  target.begin(commands);
  commands.bind(pipeline);
  contents();
  target.end(commands);
}

void Canvas::paint(Commands& commands) const {
  pass(commands, [&] { commands.draws(arguments().draws); });
}

void Canvas::run(const Recorder& record, const std::vector<const Buffer*>& buffers) {
  run_frames(gpu, record);
  state_picture(buffers);
}

void Canvas::state_picture(const std::vector<const Buffer*>& buffers) {
  state_results(gpu, {&target.result()}, buffers);
}

}  // namespace scenes
