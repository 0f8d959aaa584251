#include "layer/vulkan/last_resort.h"

#include "layer/vulkan/command_buffer.h"
#include "layer/vulkan/host_readback.h"

namespace drawmeter::vulkan {
namespace {

void reset_on_gpu(Device& device, const DeviceQueue& queue, QuerySet& set) {
  const std::lock_guard lock(set.mutex);
  // Two references fit in a std::function without the heap.
  const auto resets = [&device, &set](VkCommandBuffer commands) {
    set.for_each_used([&](const QueryRun& run) {
      device.next.CmdResetQueryPool(commands, run.pool, run.first, run.count);
    });
  };
  if (!set.last_resort) {
    set.last_resort =
        queue.family.own_commands->record(/*simultaneous=*/true, /*essential=*/true, resets);
  }
  VkCommandBuffer commands = set.last_resort.get();
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
  if (commands) device.next.QueueSubmit(queue.handle, 1, &info, VK_NULL_HANDLE);
}

}  // namespace

void reset_as_last_resort(Device& device, const DeviceQueue& queue,
                          VkCommandBuffer handle) noexcept {
  const CommandBuffer* commands = CommandBuffer::find(handle);
  QuerySet* set = commands ? commands->recorded().queries.get() : nullptr;
  if (!set || !set->has_queries()) return;
  // Else its last execution would be given the stamps of this one.
  set->for_each_set(
      [&](QuerySet& one) { device.guarded([&] { HostReadback::save_unread(one); }); });
  if (device.abilities.host_reset && !commands->recorded().simultaneous) {
    return HostReadback::reset(device, *set);
  }
  if (queue.family.wraps) device.guarded([&] { reset_on_gpu(device, queue, *set); });
}

}  // namespace drawmeter::vulkan
