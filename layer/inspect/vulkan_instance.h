// A Vulkan instance, from a loader that is opened only now.
#pragma once

#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <vector>

#include "layer/vulkan/enumerated.h"
#include "perf/result.h"

// A function of the `VulkanInstance instance`, or of its devices.
#define VULKAN_CALL(instance, name) reinterpret_cast<PFN_vk##name>((instance).lookup("vk" #name))

namespace drawmeter::inspect {

using vulkan::enumerated;

class VulkanInstance {
 public:
  VulkanInstance() {
    void* loader = dlopen("libvulkan.so.1", RTLD_NOW);
    if (!loader) return;
    lookup_ = reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(loader, "vkGetInstanceProcAddr"));
    const VkApplicationInfo program{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                    .pApplicationName = "drawmeter",
                                    .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &program};
    VkInstance made = VK_NULL_HANDLE;
    if (!lookup_ || VULKAN_CALL(*this, CreateInstance)(&info, nullptr, &made) != VK_SUCCESS) return;
    handle_ = made;
    gpus_ = enumerated<VkPhysicalDevice>(VULKAN_CALL(*this, EnumeratePhysicalDevices), handle_);
    std::erase(gpus_, nullptr);
  }
  VulkanInstance(const VulkanInstance&) = delete;
  ~VulkanInstance() {
    if (handle_) VULKAN_CALL(*this, DestroyInstance)(handle_, nullptr);
  }

  PFN_vkVoidFunction lookup(const char* name) const { return lookup_(handle_, name); }
  const std::vector<VkPhysicalDevice>& gpus() const { return gpus_; }

  std::vector<VkQueueFamilyProperties> families_of(VkPhysicalDevice gpu) const {
    return enumerated<VkQueueFamilyProperties>(
        VULKAN_CALL(*this, GetPhysicalDeviceQueueFamilyProperties), gpu);
  }

  static perf::Error no_device() {
    return {"no Vulkan device was found",
            "install the Vulkan loader (libvulkan1) and your GPU's driver"};
  }

 private:
  PFN_vkGetInstanceProcAddr lookup_ = nullptr;
  VkInstance handle_ = VK_NULL_HANDLE;
  std::vector<VkPhysicalDevice> gpus_;
};

}  // namespace drawmeter::inspect
