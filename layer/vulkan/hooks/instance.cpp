// Hooks on instances and physical devices: surfaces, and the extension that we offer.
#include "layer/vulkan/instance.h"

#include <algorithm>

#include "layer/vulkan/frame_boundary.h"
#include "measure/process.h"

namespace drawmeter::vulkan::hooks {

void destroy_surface_khr(VkInstance handle, VkSurfaceKHR surface,
                         const VkAllocationCallbacks* allocator) {
  Instance& instance = Instance::of(handle);
  if (surface && !instance.session->is_off()) instance.session->remove_window();
  instance.next.DestroySurfaceKHR(handle, surface, allocator);
}

VkResult enumerate_device_extension_properties(VkPhysicalDevice gpu, const char* layer,
                                               uint32_t* count, VkExtensionProperties* properties) {
  Instance& instance = Instance::of(gpu);
  Gpu offered;
  if (layer ||
      !guarded(*instance.session, [&] { offered.extensions = instance.extensions_of(gpu); }) ||
      offered.extensions.empty() || offered.has_extension(frame_boundary::extension)) {
    return instance.next.EnumerateDeviceExtensionProperties(gpu, layer, count, properties);
  }
  const auto drivers = static_cast<uint32_t>(offered.extensions.size());
  *count = properties ? std::min(*count, drivers + 1) : drivers + 1;
  if (!properties) return VK_SUCCESS;
  std::copy_n(offered.extensions.begin(), std::min(*count, drivers), properties);
  if (*count <= drivers) return VK_INCOMPLETE;
  properties[drivers] = {.specVersion = 1};
  frame_boundary::extension.copy(properties[drivers].extensionName, VK_MAX_EXTENSION_NAME_SIZE);
  return VK_SUCCESS;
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
