// Scenes that hold batches back with a timeline, so that what is pending does not depend on timing.
#include <cstdlib>

#include "tests/apps/vulkan/kit/frames.h"

namespace scenes {
namespace {

// Only the mock driver has one, so the scenes that need it are not listed.
const Queue& second_queue(const Gpu& gpu) {
  if (gpu.queues.size() < 2 || gpu.queues[1].family != gpu.queue().family)
    throw Unsupported("two queues of one family");
  return gpu.queues[1];
}

// A timeline that holds batches back until the host opens it.
struct QueueGate {
  explicit QueueGate(Gpu& gpu) : device(gpu.device) {
    const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                         VK_SEMAPHORE_TYPE_TIMELINE};
    timeline = gpu.make(vkCreateSemaphore, vkDestroySemaphore,
                        {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type});
  }

  void hold(const Queue& queue, const Commands& commands) const {
    submit(queue, {{{&commands}, timeline, 1}});
  }

  void open() const {
    const VkSemaphoreSignalInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, timeline, 1};
    check(vkSignalSemaphore(device, &info));
  }

  VkDevice device;
  VkSemaphore timeline;
};

void paint_beside_a_stuck_queue(void (*after_last_frame)(const QueueGate&)) {
  Canvas canvas;
  Gpu& gpu = canvas.gpu;
  const Queue& stuck = second_queue(gpu);
  const Compute compute(gpu);
  const QueueGate gate(gpu);
  Commands held(gpu, stuck);
  held.begin();
  const Target own(gpu);
  own.begin(held);
  own.end(held);
  compute.dispatch(held, 2);
  held.barrier();
  held.end();
  gate.hold(stuck, held);
  each_frame(gpu, [&](uint32_t frame) {
    run_once(gpu, [&](Commands& commands) { canvas.paint(commands); });
    if (frame + 1 == arguments().frames) after_last_frame(gate);
  });
  canvas.state_picture({&compute.values});
}

// A dispatch waits on one queue while another draws.
const Scene stuck_queue("stuck-queue", nullptr, [] {
  paint_beside_a_stuck_queue([](const QueueGate& gate) { gate.open(); });
});

// The same, but the dispatch still waits at exit.
const Scene stuck_at_exit("stuck-at-exit", nullptr, [] {
  paint_beside_a_stuck_queue([](const QueueGate&) { std::exit(0); });
});

// One buffer of --draws dispatches, on two queues at once. They have no groups, so that the two
// executions do not race for the program's data.
const Scene both_queues("both-queues", nullptr, [] {
  Gpu gpu;
  const Queue& second = second_queue(gpu);
  const Compute compute(gpu);
  const QueueGate gate(gpu);
  Commands commands(gpu);
  commands.begin(VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
  for (uint32_t i = 0; i < arguments().draws; ++i) compute.dispatch(commands, 0);
  commands.end();
  each_frame(gpu, [&](uint32_t frame) {
    gate.hold(gpu.queue(), commands);
    gate.hold(second, commands);
    if (frame + 1 == arguments().frames) gate.open();
  });
  state_results(gpu, {}, {&compute.values});
});

const Scene flood("flood", "every frame's pass of --draws equal draws is pending at once", [] {
  Canvas canvas;
  const QueueGate gate(canvas.gpu);
  each_frame(canvas.gpu, [&](uint32_t frame) {
    Commands commands(canvas.gpu);
    commands.begin(VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    commands.barrier();
    canvas.pass(commands, [&] {
      commands.vary();
      for (uint32_t i = 0; i < arguments().draws; ++i) vkCmdDraw(commands, 3, 1, 0, 0);
      commands.did("draw", 3, arguments().draws);
    });
    commands.end();
    gate.hold(canvas.gpu.queue(), commands);
    if (frame + 1 == arguments().frames) gate.open();
  });
  canvas.state_picture();
});

}  // namespace
}  // namespace scenes
