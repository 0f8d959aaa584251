// Hooks on the debug names of objects.
#include "layer/vulkan/device.h"

namespace drawmeter::vulkan::hooks {
namespace {

void name_shaders(HandleMap<const ShaderSet>& sets, uint64_t object, std::string_view name) {
  if (const ShaderSet* set = sets.find(object)) sets.set(object, &set->named(name));
}

void name_object(Device& device, VkObjectType type, uint64_t object, const char* text) {
  const std::string_view name = text ? text : "";
  device.guarded([&] {
    if (type == VK_OBJECT_TYPE_PIPELINE) name_shaders(device.shaders.pipelines, object, name);
    if (type == VK_OBJECT_TYPE_IMAGE) device.targets.name_image(object, name);
    if (type == VK_OBJECT_TYPE_IMAGE_VIEW) device.targets.name_view(object, name);
    if (type == VK_OBJECT_TYPE_SHADER_EXT)
      name_shaders(device.shaders.shader_objects, object, name);
  });
}

}  // namespace

VkResult set_debug_utils_object_name_ext(VkDevice handle,
                                         const VkDebugUtilsObjectNameInfoEXT* info) {
  Device& device = Device::of(handle);
  name_object(device, info->objectType, info->objectHandle, info->pObjectName);
  return device.next.SetDebugUtilsObjectNameEXT(handle, info);
}

VkResult debug_marker_set_object_name_ext(VkDevice handle,
                                          const VkDebugMarkerObjectNameInfoEXT* info) {
  Device& device = Device::of(handle);
  // The two enumerations agree on the types of Vulkan 1.0.
  name_object(device, static_cast<VkObjectType>(info->objectType), info->object, info->pObjectName);
  return device.next.DebugMarkerSetObjectNameEXT(handle, info);
}

}  // namespace drawmeter::vulkan::hooks
