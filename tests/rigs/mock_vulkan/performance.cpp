#include "performance.h"

#include <cstring>
#include <utility>

#include "entry_points.h"

namespace mock_vulkan {
namespace {

struct Counter {
  const char* name;
  const char* category;
  VkPerformanceCounterUnitKHR unit;
  VkPerformanceCounterScopeKHR scope;
  VkPerformanceCounterStorageKHR storage;
  int bank;  // A pass reads one bank, and the counters of bank 0.
  VkPerformanceCounterResultKHR (*read)(const Counts& counts);
};

#define COUNTER(name, category, unit, scope, storage, bank, ...)                   \
  {                                                                                \
    name, category, VK_PERFORMANCE_COUNTER_UNIT_##unit##_KHR,                      \
        VK_PERFORMANCE_COUNTER_SCOPE_##scope##_KHR,                                \
        VK_PERFORMANCE_COUNTER_STORAGE_##storage##_KHR, bank,                      \
        [](const Counts& c) { return VkPerformanceCounterResultKHR{__VA_ARGS__}; } \
  }

constexpr Counter counters[] = {
    COUNTER("Busy Ticks", "Time", CYCLES, COMMAND, UINT64, 0, .uint64 = c.ticks),
    COUNTER("Items", "Work/Input", GENERIC, COMMAND, UINT32, 1, .uint32 = uint32_t(c.items)),
    COUNTER("Item Share", "Work/Input", PERCENTAGE, COMMAND, FLOAT32, 1,
            .float32 = c.ticks ? 100.0f * float(c.items) / float(c.ticks) : 0),
    COUNTER("Events", "Work", GENERIC, COMMAND, INT64, 2, .int64 = int64_t(c.events)),
    COUNTER("Bytes, \"read\"", "Memory", BYTES, COMMAND, FLOAT64, 3,
            .float64 = 2.5 * double(c.items)),
    COUNTER("Pass Items", "Wide", GENERIC, RENDER_PASS, INT32, 4, .int32 = int32_t(c.items)),
    COUNTER("Buffer Items", "Wide", GENERIC, COMMAND_BUFFER, UINT64, 5, .uint64 = c.items),
};
#undef COUNTER

// The compute family has fewer, in another order.
std::vector<const Counter*> counters_of(uint32_t family) {
  if (family == 1) return {&counters[1], &counters[0]};
  std::vector<const Counter*> all;
  for (const Counter& counter : counters)
    if (family == 0) all.push_back(&counter);
  return all;
}

VkResult list_counters(VkPhysicalDevice, uint32_t family, uint32_t* count,
                       VkPerformanceCounterKHR* facts, VkPerformanceCounterDescriptionKHR* words) {
  const std::vector<const Counter*> all = counters_of(family);
  *count = facts || words ? std::min<uint32_t>(*count, all.size()) : all.size();
  for (uint32_t i = 0; facts && i < *count; i++) {
    facts[i].unit = all[i]->unit;
    facts[i].scope = all[i]->scope;
    facts[i].storage = all[i]->storage;
    facts[i].uuid[0] = all[i] - counters;
  }
  for (uint32_t i = 0; words && i < *count; i++) {
    strcpy(words[i].name, all[i]->name);
    strcpy(words[i].category, all[i]->category);
    snprintf(words[i].description, sizeof words[i].description, "A counter of bank %d",
             all[i]->bank);
  }
  return *count < all.size() ? VK_INCOMPLETE : VK_SUCCESS;
}

void count_passes(VkPhysicalDevice, const VkQueryPoolPerformanceCreateInfoKHR* info,
                  uint32_t* passes) {
  std::set<int> banks;
  for (const uint32_t index : std::span(info->pCounterIndices, info->counterIndexCount))
    banks.insert(counters_of(info->queueFamilyIndex).at(index)->bank);
  banks.erase(0);
  *passes = std::max<uint32_t>(banks.size(), 1);
}

VkResult acquire_lock(VkDevice device, const VkAcquireProfilingLockInfoKHR*) {
  if (knobs().profiling_busy) return VK_TIMEOUT;
  require(!from(device).profiling.exchange(true), "profiling lock taken twice");
  return VK_SUCCESS;
}

void release_lock(VkDevice device) {
  require(from(device).profiling.exchange(false), "profiling lock released, but not held");
}

VkPerformanceCounterScopeKHR widest_scope(const QueryPool& pool) {
  VkPerformanceCounterScopeKHR widest = VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_KHR;
  for (const uint32_t index : pool.counters) widest = std::min(widest, counters[index].scope);
  return widest;
}

void check_scope(const CommandBuffer& buffer, const QueryPool& pool) {
  require(
      buffer.view_masks.empty() || widest_scope(pool) == VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_KHR,
      "performance query of a wider scope inside a render pass");
}

void use_performance_pool(CommandBuffer& buffer, const QueryPool* pool) {
  if (!pool) return;
  require(!buffer.performance_pool || buffer.performance_pool == pool,
          "several performance pools in one command buffer");
  buffer.performance_pool = pool;
}

}  // namespace

void set_up_performance_pool(QueryPool& pool, const VkQueryPoolCreateInfo& info) {
  const auto* chosen = find_in<const VkQueryPoolPerformanceCreateInfoKHR>(
      info.pNext, VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR);
  uint32_t passes = 0;
  count_passes(VK_NULL_HANDLE, chosen, &passes);
  require(passes == 1, "performance pool of several passes, which this driver cannot replay");
  pool.family = chosen->queueFamilyIndex;
  for (const uint32_t index : std::span(chosen->pCounterIndices, chosen->counterIndexCount))
    pool.counters.push_back(counters_of(pool.family).at(index) - counters);
  pool.values_per_query = pool.counters.size();
}

void check_performance_begin(CommandBuffer& buffer, const QueryPool& pool) {
  require(buffer.device->profiling, "performance query without the profiling lock");
  require(pool.family == buffer.pool->family, "performance pool of another family");
  require(!std::exchange(buffer.in_performance_query, true), "nested performance queries");
  require(buffer.commands.empty() ||
              widest_scope(pool) != VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_BUFFER_KHR,
          "a query of command-buffer scope is not the first command");
  check_scope(buffer, pool);
  use_performance_pool(buffer, &pool);
}

void check_performance_end(CommandBuffer& buffer, const QueryPool& pool) {
  check_scope(buffer, pool);
  buffer.in_performance_query = false;
  if (widest_scope(pool) == VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_BUFFER_KHR)
    buffer.most_commands = buffer.commands.size() + 1;
}

void check_performance_execute(CommandBuffer& primary, const CommandBuffer& secondary) {
  require(!primary.in_performance_query, "secondaries run inside a performance query");
  use_performance_pool(primary, secondary.performance_pool);
}

void write_performance_result(const QueryPool& pool, const Counts& counts, uint8_t* to) {
  for (const uint32_t index : pool.counters) {
    const VkPerformanceCounterResultKHR result = counters[index].read(counts);
    memcpy(to, &result, sizeof result);
    to += sizeof result;
  }
}

EntryPoints performance_entry_points() {
  static const EntryPoint table[] = {
      ENTRY(EnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR, list_counters),
      ENTRY(GetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR, count_passes),
      ENTRY(AcquireProfilingLockKHR, acquire_lock),
      ENTRY(ReleaseProfilingLockKHR, release_lock),
  };
  return table;
}

}  // namespace mock_vulkan
