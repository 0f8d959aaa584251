// VK_EXT_frame_boundary, written out since older headers lack it.
#pragma once

#include "tests/apps/vulkan/kit/gpu.h"

namespace scenes {

struct FrameBoundaryFeatures {
  VkStructureType type = static_cast<VkStructureType>(1000375000);
  void* next = nullptr;
  VkBool32 supported = VK_FALSE;
};

struct FrameEnd {
  VkStructureType type = static_cast<VkStructureType>(1000375001);
  const void* next = nullptr;
  VkFlags flags = 1;
  uint64_t id = 0;
  uint32_t image_count = 0;
  const VkImage* images = nullptr;
  uint32_t buffer_count = 0;
  const VkBuffer* buffers = nullptr;
  uint64_t tag_name = 0;
  size_t tag_size = 0;
  const void* tag = nullptr;
};

// As a real program would, it does without the extension where no tool offers it.
inline Needs frame_boundary_if_offered(FrameBoundaryFeatures& features) {
  constexpr const char* extension = "VK_EXT_frame_boundary";
  const auto instance = std::make_shared<Instance>();
  if (!instance->offers(extension)) return {.instance = instance};
  return {{extension}, {&features}, instance};
}

}  // namespace scenes
