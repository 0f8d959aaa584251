#include <dlfcn.h>

#include <algorithm>
#include <cstring>

#include "layer/inspect/offers.h"
#include "layer/vulkan/counters/khr_catalogue.h"
#include "perf/statistics.h"

namespace drawmeter::inspect {
namespace {

#define VULKAN_CALL(name) reinterpret_cast<PFN_vk##name>(lookup_(instance_, "vk" #name))

class VulkanInstance {
 public:
  explicit VulkanInstance(PFN_vkGetInstanceProcAddr lookup) : lookup_(lookup) {
    const VkApplicationInfo program{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                    .pApplicationName = "drawmeter",
                                    .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &program};
    VkInstance made = VK_NULL_HANDLE;
    if (VULKAN_CALL(CreateInstance)(&info, nullptr, &made) == VK_SUCCESS) instance_ = made;
  }
  VulkanInstance(const VulkanInstance&) = delete;
  ~VulkanInstance() {
    if (instance_) VULKAN_CALL(DestroyInstance)(instance_, nullptr);
  }

  std::vector<VkPhysicalDevice> gpus() const {
    if (!instance_) return {};
    const auto list = VULKAN_CALL(EnumeratePhysicalDevices);
    uint32_t count = 0;
    if (list(instance_, &count, nullptr) < 0) return {};
    std::vector<VkPhysicalDevice> all(count);
    all.resize(list(instance_, &count, all.data()) < 0 ? 0 : count);
    return all;
  }

  void add_offers(VkPhysicalDevice gpu, std::vector<Offer>& offers) const {
    VkPhysicalDeviceProperties properties{};
    VULKAN_CALL(GetPhysicalDeviceProperties)(gpu, &properties);
    offers.push_back({"stats", "vulkan", properties.deviceName, statistics(gpu, properties)});
    offers.push_back({"khr", "vulkan", properties.deviceName, khr_counters(gpu, properties)});
  }

 private:
  bool has_extension(VkPhysicalDevice gpu, const char* name) const {
    const auto list = VULKAN_CALL(EnumerateDeviceExtensionProperties);
    uint32_t count = 0;
    if (list(gpu, nullptr, &count, nullptr) < 0) return false;
    std::vector<VkExtensionProperties> all(count);
    list(gpu, nullptr, &count, all.data());
    return std::any_of(all.begin(), all.end(), [&](const VkExtensionProperties& one) {
      return std::strcmp(one.extensionName, name) == 0;
    });
  }

  perf::Result<perf::Catalogue> statistics(VkPhysicalDevice gpu,
                                           const VkPhysicalDeviceProperties& properties) const {
    VkPhysicalDeviceFeatures features{};
    VULKAN_CALL(GetPhysicalDeviceFeatures)(gpu, &features);
    if (!features.pipelineStatisticsQuery) return perf::no_statistics(properties.deviceName);
    return perf::statistics_catalogue();
  }

  perf::Result<perf::Catalogue> khr_counters(VkPhysicalDevice gpu,
                                             const VkPhysicalDeviceProperties& properties) const {
    if (has_extension(gpu, VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME)) {
      uint32_t families = 0;
      VULKAN_CALL(GetPhysicalDeviceQueueFamilyProperties)(gpu, &families, nullptr);
      const vulkan::KhrCatalogue offered = vulkan::KhrCatalogue::read(
          gpu, families,
          VULKAN_CALL(EnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR));
      if (!offered.catalogue.counters.empty()) return offered.catalogue;
    }
    return vulkan::no_khr_counters(properties);
  }

  const PFN_vkGetInstanceProcAddr lookup_;
  VkInstance instance_ = VK_NULL_HANDLE;
};

#undef VULKAN_CALL

}  // namespace

std::vector<Offer> vulkan_offers() {
  std::vector<Offer> offers;
  void* loader = dlopen("libvulkan.so.1", RTLD_NOW);
  if (void* lookup = loader ? dlsym(loader, "vkGetInstanceProcAddr") : nullptr) {
    const VulkanInstance instance(reinterpret_cast<PFN_vkGetInstanceProcAddr>(lookup));
    for (VkPhysicalDevice gpu : instance.gpus()) instance.add_offers(gpu, offers);
  }
  if (!offers.empty()) return offers;
  const perf::Error none{"no Vulkan device was found",
                         "install the Vulkan loader (libvulkan1) and your GPU's driver"};
  return {{"stats", "vulkan", "", none}, {"khr", "vulkan", "", none}};
}

}  // namespace drawmeter::inspect
