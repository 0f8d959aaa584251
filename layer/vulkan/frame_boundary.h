// VK_EXT_frame_boundary, which the layer offers whether or not the driver or our headers have it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <string_view>

#include "layer/vulkan/chain.h"

namespace drawmeter::vulkan::frame_boundary {

inline constexpr std::string_view extension = "VK_EXT_frame_boundary";
inline constexpr auto features_type = static_cast<VkStructureType>(1000375000);
inline constexpr auto mark_type = static_cast<VkStructureType>(1000375001);

// VkPhysicalDeviceFrameBoundaryFeaturesEXT
struct Features {
  VkStructureType type;
  void* next;
  VkBool32 supported;
};

// The start of VkFrameBoundaryEXT.
struct Mark {
  VkStructureType type;
  const void* next;
  VkFlags flags;
};

inline bool ends_frame(const void* chain) {
  constexpr VkFlags frame_end = 1;
  const auto* mark = find_in_chain<Mark>(chain, mark_type);
  return mark && (mark->flags & frame_end);
}

}  // namespace drawmeter::vulkan::frame_boundary
