// What the layer uses of VK_EXT_shader_object, for headers that lack it. Were its commands to go
// unseen, draws would show the hashes of whichever pipeline was bound before.
#pragma once

#include <vulkan/vulkan_core.h>

#ifndef VK_EXT_shader_object
#define VK_SHADER_CODE_TYPE_SPIRV_EXT 1
#define VK_OBJECT_TYPE_SHADER_EXT static_cast<VkObjectType>(1000482000)

VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)

struct VkShaderCreateInfoEXT {
  VkStructureType sType;
  const void* pNext;
  VkFlags flags;
  VkShaderStageFlagBits stage;
  VkShaderStageFlags nextStage;
  uint32_t codeType;
  size_t codeSize;
  const void* pCode;
  const char* pName;
  uint32_t setLayoutCount;
  const VkDescriptorSetLayout* pSetLayouts;
  uint32_t pushConstantRangeCount;
  const VkPushConstantRange* pPushConstantRanges;
  const VkSpecializationInfo* pSpecializationInfo;
};
#endif
