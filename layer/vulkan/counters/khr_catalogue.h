// What a driver offers through VK_KHR_performance_query. `drawmeter counters` uses this too.
#pragma once

#include <vulkan/vulkan_core.h>

#include <map>
#include <vector>

#include "base/result.h"
#include "perf/counter.h"

namespace drawmeter::vulkan {

struct KhrCatalogue {
  // How one queue family has a counter.
  struct FamilyCounter {
    uint32_t index = 0;
    VkPerformanceCounterScopeKHR scope{};
    VkPerformanceCounterStorageKHR storage{};
  };

  static KhrCatalogue read(
      VkPhysicalDevice gpu, uint32_t family_count,
      PFN_vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR list);

  perf::Catalogue catalogue{.source = "khr"};
  std::vector<std::map<perf::CounterId, FamilyCounter>> families;
};

// For a GPU that lacks the extension, or lists no counters.
Error no_khr_counters(const VkPhysicalDeviceProperties& gpu);

}  // namespace drawmeter::vulkan
