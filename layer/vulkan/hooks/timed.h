// What the generated hooks tell the call log, where one statement is not enough.
#pragma once

#include "layer/vulkan/chain.h"
#include "layer/vulkan/device.h"

namespace drawmeter::vulkan::hooks {

// Ranges that reach to the end of a mapping count as 0, since its size is not known.
inline uint64_t bytes_of(std::span<const VkMappedMemoryRange> ranges) {
  uint64_t bytes = 0;
  for (const VkMappedMemoryRange& range : ranges) {
    if (range.size != VK_WHOLE_SIZE) bytes += range.size;
  }
  return bytes;
}

// The driver tells of its cache only if the program asks.
inline bool hit_cache(const void* chain) {
  constexpr VkFlags hit = VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT |
                          VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;
  const auto* asked = find_in_chain<VkPipelineCreationFeedbackCreateInfo>(
      chain, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
  return asked && (asked->pPipelineCreationFeedback->flags & hit) == hit;
}

template <class Info, class Handle>
void name_compile(ApiCall* line, const HandleMap<const ShaderSet>& sets, const Info* infos,
                  const Handle* made, uint32_t count) {
  if (!line) return;
  line->cached = count > 0;
  for (uint32_t i = 0; i < count; ++i) {
    if (const ShaderSet* set = sets.find(key_of(made[i]))) line->add_shaders(set->hashes);
    line->cached &= made[i] && hit_cache(infos[i].pNext);
  }
}

inline void remember_swapchain(Device& device, VkSwapchainKHR swapchain,
                               const VkSwapchainCreateInfoKHR& info) {
  device.targets.add_swapchain(swapchain, info.surface);
  device.session.frames().set_vsync(key_of(info.surface),
                                    info.presentMode == VK_PRESENT_MODE_FIFO_KHR ||
                                        info.presentMode == VK_PRESENT_MODE_FIFO_RELAXED_KHR);
}

}  // namespace drawmeter::vulkan::hooks
