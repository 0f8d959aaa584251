#include <algorithm>
#include <string_view>

#include "layer/inspect/devices.h"
#include "layer/inspect/vulkan_instance.h"
#include "layer/vulkan/counters/khr_catalogue.h"
#include "measure/model/drivers.h"
#include "perf/intel/driver_counters.h"
#include "perf/statistics.h"

namespace drawmeter::inspect {
namespace {

class PhysicalDevice {
 public:
  PhysicalDevice(const VulkanInstance& instance, VkPhysicalDevice handle)
      : instance_(instance),
        handle_(handle),
        families_(instance.families_of(handle)),
        extensions_(enumerated<VkExtensionProperties>(
            VULKAN_CALL(instance, EnumerateDeviceExtensionProperties), handle, nullptr)) {
    VULKAN_CALL(instance, GetPhysicalDeviceProperties)(handle, &properties_);
  }

  Device describe() const {
    const VkPhysicalDeviceDriverProperties driver = driver_properties();
    const std::string name = properties_.deviceName;
    const perf::GpuIdentity gpu{.vendor_id = properties_.vendorID,
                                .device_id = properties_.deviceID,
                                .name = name,
                                .mesa = perf::mesa_version_of(properties_.driverVersion)};
    Device device{.gpu = gpu,
                  .api = "vulkan",
                  .driver = driver.driverInfo,
                  .tick_ns = properties_.limits.timestampPeriod,
                  .tiler = vulkan_driver_traits(driver.driverID, properties_.vendorID).tiler,
                  .has_raw_queries = has_extension(VK_INTEL_PERFORMANCE_QUERY_EXTENSION_NAME),
                  .counters = {{"stats", "vulkan", name, statistics(), gpu},
                               {"khr", "vulkan", name, khr_counters(gpu), gpu}}};
    constexpr VkQueueFlags measured =
        VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
    for (const VkQueueFamilyProperties& family : families_) {
      if (!(family.queueFlags & measured)) continue;
      device.stamp_bits = std::max(device.stamp_bits, family.timestampValidBits);
      device.families_without_stamps += family.timestampValidBits == 0;
    }
    return device;
  }

 private:
  bool has_extension(std::string_view name) const {
    return std::any_of(extensions_.begin(), extensions_.end(),
                       [&](const VkExtensionProperties& one) { return one.extensionName == name; });
  }

  VkPhysicalDeviceDriverProperties driver_properties() const {
    VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
    if (properties_.apiVersion >= VK_API_VERSION_1_2 ||
        (properties_.apiVersion >= VK_API_VERSION_1_1 &&
         has_extension(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))) {
      VULKAN_CALL(instance_, GetPhysicalDeviceProperties2)(handle_, &all);
    }
    return driver;
  }

  Result<perf::Catalogue> statistics() const {
    VkPhysicalDeviceFeatures features{};
    VULKAN_CALL(instance_, GetPhysicalDeviceFeatures)(handle_, &features);
    if (!features.pipelineStatisticsQuery) return perf::no_statistics(properties_.deviceName);
    return perf::statistics_catalogue();
  }

  Result<perf::Catalogue> khr_counters(const perf::GpuIdentity& gpu) const {
    std::vector<Error> notices;
    if (const Result<void> sound = perf::intel::check_driver_equations(gpu, notices); !sound)
      return sound.error();
    if (has_extension(VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME)) {
      const vulkan::KhrCatalogue available = vulkan::KhrCatalogue::read(
          handle_, families_.size(),
          VULKAN_CALL(instance_, EnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR));
      if (!available.catalogue.counters.empty()) return available.catalogue;
    }
    return vulkan::no_khr_counters(properties_);
  }

  const VulkanInstance& instance_;
  const VkPhysicalDevice handle_;
  const std::vector<VkQueueFamilyProperties> families_;
  const std::vector<VkExtensionProperties> extensions_;
  VkPhysicalDeviceProperties properties_{};
};

}  // namespace

Result<size_t> count_vulkan_devices() {
  const size_t count = VulkanInstance().gpus().size();
  if (count == 0) return VulkanInstance::no_device();
  return count;
}

Result<Device> vulkan_device(size_t index) {
  const VulkanInstance instance;
  if (index >= instance.gpus().size()) return VulkanInstance::no_device();
  return PhysicalDevice(instance, instance.gpus()[index]).describe();
}

std::vector<AvailableCounters> vulkan_counters() {
  std::vector<AvailableCounters> counters;
  const VulkanInstance instance;
  for (VkPhysicalDevice gpu : instance.gpus()) {
    const Device device = PhysicalDevice(instance, gpu).describe();
    counters.insert(counters.end(), device.counters.begin(), device.counters.end());
  }
  if (!counters.empty()) return counters;
  const Error none = VulkanInstance::no_device();
  return {{"stats", "vulkan", "", none}, {"khr", "vulkan", "", none}};
}

bool loader_finds_layer() {
  const auto list =
      loader_function<PFN_vkEnumerateInstanceLayerProperties>("vkEnumerateInstanceLayerProperties");
  if (!list) return false;
  const auto layers = enumerated<VkLayerProperties>(list);
  return std::any_of(layers.begin(), layers.end(), [](const VkLayerProperties& layer) {
    return layer.layerName == std::string_view("VK_LAYER_DRAWMETER_measure");
  });
}

}  // namespace drawmeter::inspect
