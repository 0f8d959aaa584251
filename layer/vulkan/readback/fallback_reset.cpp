#include "layer/vulkan/readback/fallback_reset.h"

#include "layer/vulkan/commands/command_buffer.h"
#include "layer/vulkan/readback/host_readback.h"

namespace drawmeter::vulkan {
namespace {

void reset_on_gpu(Device& device, VkQueue queue, const Family& family, QuerySet& set) {
  const std::lock_guard lock(set.mutex);
  // Two references fit in a std::function without the heap.
  const auto resets = [&device, &set](VkCommandBuffer commands) {
    set.for_each_used([&](const QueryRun& run) {
      device.next.CmdResetQueryPool(commands, run.pool, run.first, run.count);
    });
  };
  if (!set.fallback_reset) {
    set.fallback_reset =
        family.own_commands->record(/*simultaneous=*/true, /*essential=*/true, resets);
  }
  VkCommandBuffer commands = set.fallback_reset.get();
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
  if (commands) device.next.QueueSubmit(queue, 1, &info, VK_NULL_HANDLE);
}

}  // namespace

void fallback_reset(Device& device, VkQueue queue, VkCommandBuffer handle) {
  const CommandBuffer* commands = CommandBuffer::find(handle);
  QuerySet* set = commands ? commands->recorded().queries.get() : nullptr;
  if (!set || !set->has_queries()) return;
  // Else its last execution would be given the stamps of this one.
  set->for_each_set(
      [&](QuerySet& one) { device.guarded([&] { HostReadback::save_unread(one); }); });
  if (device.capabilities.host_reset && !commands->recorded().simultaneous) {
    return HostReadback::reset(device, *set);
  }
  const Family& family = commands->family();
  if (family.wraps) device.guarded([&] { reset_on_gpu(device, queue, family, *set); });
}

}  // namespace drawmeter::vulkan
