// Keeps a submit valid when there is no memory to plan it.
#pragma once

#include "layer/vulkan/device.h"

namespace drawmeter::vulkan {

// The buffer is about to be submitted unmeasured, but the stamps in it will be written, so their
// queries must be reset. This does it without the heap, by a submit of its own if need be.
void fallback_reset(Device& device, VkQueue queue, VkCommandBuffer handle);

}  // namespace drawmeter::vulkan
