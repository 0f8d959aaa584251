// A fence of our own behind one of the program's submit calls.
#pragma once

#include "layer/vulkan/objects/resources.h"

namespace drawmeter::vulkan {

// A readback's mark already tells that work is done. But only a fence tells the layers below, which
// would take an earlier read of a performance query for misuse
// (VUID-vkGetQueryPoolResults-queryType-09441). And the mark may be out of reach: see HostBuffer.
class SubmitFence {
 public:
  explicit SubmitFence(Slabs<Fence>& fences) : lease_(fences.take(1)) {}

  // Right after the program's call, while its lock on the queue still holds.
  void submit(VkQueue queue) {
    if (!lease_) return;
    const Fence& fence = *lease_->slab;
    const DeviceTable& next = fence.driver.next;
    submitted_ = next.ResetFences(fence.driver.handle, 1, &fence.handle) == VK_SUCCESS &&
                 next.QueueSubmit(queue, 0, nullptr, fence.handle) == VK_SUCCESS;
  }

  bool is_pending() const {
    if (!submitted_) return false;
    const Fence& fence = *lease_->slab;
    return fence.driver.next.GetFenceStatus(fence.driver.handle, fence.handle) == VK_NOT_READY;
  }

 private:
  Slabs<Fence>::Lease lease_;
  bool submitted_ = false;
};

}  // namespace drawmeter::vulkan
