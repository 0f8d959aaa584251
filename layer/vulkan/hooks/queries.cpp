// Hooks on the program's query pools, to whose queries our counters yield.
#include "layer/vulkan/device.h"

namespace drawmeter::vulkan::hooks {

VkResult create_query_pool(VkDevice handle, const VkQueryPoolCreateInfo* info,
                           const VkAllocationCallbacks* allocator, VkQueryPool* pool) {
  Device& device = Device::of(handle);
  return device.remember(device.next.CreateQueryPool(handle, info, allocator, pool),
                         [&] { device.counters.add_program_pool(*pool, info->queryType); });
}

void destroy_query_pool(VkDevice handle, VkQueryPool pool, const VkAllocationCallbacks* allocator) {
  Device& device = Device::of(handle);
  device.guarded([&] { device.counters.remove_program_pool(pool); });
  device.next.DestroyQueryPool(handle, pool, allocator);
}

}  // namespace drawmeter::vulkan::hooks
