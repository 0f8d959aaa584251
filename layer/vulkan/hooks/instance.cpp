// Hooks on instances and physical devices: surfaces, and the extension that we offer.
#include "layer/vulkan/instance.h"

#include <algorithm>

#include "layer/vulkan/frame_boundary.h"
#include "measure/process.h"

namespace drawmeter::vulkan::hooks {

void destroy_surface_khr(VkInstance handle, VkSurfaceKHR surface,
                         const VkAllocationCallbacks* allocator) {
  Instance& instance = Instance::of(handle);
  if (surface && !instance.session->is_off()) instance.session->frames().remove_window();
  instance.next.DestroySurfaceKHR(handle, surface, allocator);
}

VkResult enumerate_device_extension_properties(VkPhysicalDevice gpu, const char* layer,
                                               uint32_t* count, VkExtensionProperties* properties) {
  Instance& instance = Instance::of(gpu);
  const uint32_t capacity = properties ? *count : 0;
  const VkResult result =
      instance.next.EnumerateDeviceExtensionProperties(gpu, layer, count, properties);
  if (layer || result != VK_SUCCESS) return result;
  // With no heap the count may be one too many. Too few would make the loader fail.
  std::vector<VkExtensionProperties> fetched;
  if (!properties) guarded(*instance.session, [&] { fetched = instance.extensions_of(gpu); });
  const std::span drivers = properties ? std::span(properties, *count) : std::span(fetched);
  const auto is_ours = [](const auto& one) {
    return one.extensionName == frame_boundary::extension;
  };
  if (std::any_of(drivers.begin(), drivers.end(), is_ours)) return result;
  if (properties && *count == capacity) return VK_INCOMPLETE;
  if (properties) {
    properties[*count] = {.specVersion = 1};
    frame_boundary::extension.copy(properties[*count].extensionName, VK_MAX_EXTENSION_NAME_SIZE);
  }
  ++*count;
  return result;
}

void get_physical_device_features2(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures2* features) {
  // This chain is an output, so it is writable: ours is taken out for the call, and put back.
  auto* before = reinterpret_cast<VkBaseOutStructure*>(features);
  while (before->pNext && before->pNext->sType != frame_boundary::features_type) {
    before = before->pNext;
  }
  VkBaseOutStructure* ours = before->pNext;
  if (ours) before->pNext = ours->pNext;
  Instance::of(gpu).next.GetPhysicalDeviceFeatures2(gpu, features);
  if (!ours) return;
  before->pNext = ours;
  reinterpret_cast<frame_boundary::Features*>(ours)->supported = VK_TRUE;
}

}  // namespace drawmeter::vulkan::hooks
