// The `khr` source: VK_KHR_performance_query.
#include <algorithm>
#include <cstring>
#include <utility>

#include "layer/vulkan/counters/khr_catalogue.h"
#include "layer/vulkan/counters/query_source.h"
#include "perf/intel/driver_counters.h"
#include "perf/multiplex.h"
#include "perf/selection.h"

namespace drawmeter::vulkan {
namespace {

using perf::CounterId;
using FamilyCounters = std::map<CounterId, KhrCatalogue::FamilyCounter>;

perf::Value khr_value(const VkPerformanceCounterResultKHR& result,
                      VkPerformanceCounterStorageKHR storage) {
  const auto signed_value = [](int64_t number) {
    return number < 0 ? perf::Value::floating(static_cast<double>(number))
                      : perf::Value::integer(static_cast<uint64_t>(number));
  };
  switch (storage) {
    case VK_PERFORMANCE_COUNTER_STORAGE_INT32_KHR:
      return signed_value(result.int32);
    case VK_PERFORMANCE_COUNTER_STORAGE_INT64_KHR:
      return signed_value(result.int64);
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT32_KHR:
      return perf::Value::integer(result.uint32);
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT64_KHR:
      return perf::Value::integer(result.uint64);
    case VK_PERFORMANCE_COUNTER_STORAGE_FLOAT32_KHR:
      return perf::Value::single(result.float32);
    case VK_PERFORMANCE_COUNTER_STORAGE_FLOAT64_KHR:
      return perf::Value::floating(result.float64);
    default:
      return {};
  }
}

std::vector<uint32_t> indices_of(const FamilyCounters& in_family,
                                 std::span<const CounterId> counters) {
  std::vector<uint32_t> indices;
  for (const CounterId id : counters) indices.push_back(in_family.at(id).index);
  return indices;
}

VkQueryPoolPerformanceCreateInfoKHR pool_info(uint32_t family, std::span<const uint32_t> indices) {
  return {VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR, nullptr, family,
          static_cast<uint32_t>(indices.size()), indices.data()};
}

// The selection as one queue family reads it.
class KhrFamily final : public perf::QueryDecoder {
 public:
  KhrFamily(const perf::Layout& layout, uint32_t family, FamilyCounters in_family,
            perf::MultiplexSets sets)
      : layout_(layout), family_(family), in_family_(std::move(in_family)), sets_(std::move(sets)) {
    for (size_t raw = 0; raw < layout.columns.size(); ++raw) {
      raw_of_[layout.columns[raw].counter.id] = raw;
    }
  }

  void open(const Driver& driver) {
    for (uint32_t set_index = 0; set_index < set_count(); ++set_index)
      kinds_.push_back(make_kind(driver, set_index));
  }

  QueryKind* kind_for(const QueryUse& use) {
    QueryKind& kind = *kinds_[use.frame % kinds_.size()];
    // A secondary must use its primary's pool (VUID-vkCmdBeginQuery-queryPool-03226), whose set
    // is not known yet.
    const bool needs_primary = kinds_.size() > 1 || kind.scope == QueryScope::whole_buffer;
    return use.secondary && needs_primary ? nullptr : &kind;
  }

  const perf::Layout& layout() const override { return layout_; }
  uint32_t set_count() const override { return static_cast<uint32_t>(sets_.size()); }
  size_t result_size(uint32_t set_index) const override {
    return sets_[set_index].size() * sizeof(VkPerformanceCounterResultKHR);
  }

  Reading decode(uint32_t set_index, std::span<const std::byte> results,
                 std::span<perf::Value> raws) const override {
    for (const CounterId id : sets_[set_index]) {
      VkPerformanceCounterResultKHR result;
      std::memcpy(&result, results.data(), sizeof result);
      results = results.subspan(sizeof result);
      raws[raw_of_.at(id)] = khr_value(result, in_family_.at(id).storage);
    }
    return Reading::complete;
  }

 private:
  // The widest scope in a pool rules.
  QueryScope scope_of(uint32_t set_index) const {
    VkPerformanceCounterScopeKHR widest = VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_KHR;
    for (const CounterId id : sets_[set_index]) widest = std::min(widest, in_family_.at(id).scope);
    return widest == VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_KHR       ? QueryScope::anywhere
           : widest == VK_PERFORMANCE_COUNTER_SCOPE_RENDER_PASS_KHR ? QueryScope::outside_passes
                                                                    : QueryScope::whole_buffer;
  }

  // A command buffer may use only one pool, so there is one large one, which cannot grow. But a
  // query around a whole buffer gets a pool to itself: Turnip writes any query to a pool's first.
  std::unique_ptr<QueryKind> make_kind(const Driver& driver, uint32_t set_index) const {
    constexpr uint32_t large_pool = 16384, lease_size = 16;
    const QueryScope scope = scope_of(set_index);
    const bool alone = scope == QueryScope::whole_buffer;
    auto make_pool = [&driver, this, set_index, alone, made = false](uint32_t queries) mutable {
      if (made && !alone) return std::unique_ptr<QueryPool>();
      const std::vector<uint32_t> indices = indices_of(in_family_, sets_[set_index]);
      const VkQueryPoolPerformanceCreateInfoKHR info = pool_info(family_, indices);
      auto pool = QueryPool::make(driver, VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR, queries, 0, &info);
      made = pool != nullptr;
      return pool;
    };
    return std::unique_ptr<QueryKind>(new QueryKind{.decoder = *this,
                                                    .set_index = set_index,
                                                    .scope = scope,
                                                    .lease_size = alone ? 1 : lease_size,
                                                    .pools{alone ? 1 : large_pool, make_pool}});
  }

  const perf::Layout& layout_;
  const uint32_t family_;
  const FamilyCounters in_family_;
  const perf::MultiplexSets sets_;
  std::map<CounterId, size_t> raw_of_;
  std::vector<std::unique_ptr<QueryKind>> kinds_;  // By set.
};

class KhrSource final : public QuerySource {
 public:
  KhrSource(const Setup& setup, const KhrCatalogue& available, const perf::Selection& selection)
      : gpu_(setup.gpu.identity) {
    std::vector<perf::MultiplexSets> sets(available.families.size());
    for (uint32_t family = 0; family < sets.size(); ++family) {
      if (setup.request.capabilities().queues_by_family[family] == 0) continue;
      sets[family] = split(setup, family, available.families[family], selection);
    }
    layout_ = perf::layout_of_sets(available.catalogue, selection, sets, setup.notices);
    for (uint32_t family = 0; family < sets.size(); ++family) {
      if (sets[family].empty()) continue;
      families_.try_emplace(family, layout_, family, available.families[family], sets[family]);
    }
  }

  ~KhrSource() override {
    if (!locked_) return;
    const perf::intel::StdinKeeper keeper;
    locked_->next.ReleaseProfilingLockKHR(locked_->handle);
  }

  // The lock must be held from before a recording begins until it can no longer run
  // (VUID-vkCmdBeginQuery-queryPool-03223, VUID-vkQueueSubmit-pCommandBuffers-03220).
  Result<void> open(const Driver& driver) override {
    const VkAcquireProfilingLockInfoKHR info{VK_STRUCTURE_TYPE_ACQUIRE_PROFILING_LOCK_INFO_KHR};
    const bool was_taken = perf::intel::is_oa_unit_taken(gpu_).value_or(false);
    if (!was_taken && driver.next.AcquireProfilingLockKHR(driver.handle, &info) == VK_SUCCESS)
      locked_ = &driver;
    if (!locked_ || !perf::intel::is_oa_unit_taken(gpu_).value_or(true)) {
      return Error{"the GPU's counters are busy, or the driver is not allowed to use them",
                   "close other profilers, and ask for only one of khr, intel and oa"};
    }
    for (auto& family : families_) family.second.open(driver);
    return {};
  }

  const perf::Layout& layout() const override { return layout_; }
  VkQueryType query_type() const override { return VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR; }
  bool multiplexes() const override {
    return std::any_of(families_.begin(), families_.end(),
                       [](const auto& family) { return family.second.set_count() > 1; });
  }

  QueryKind* kind_for(const QueryUse& use) override {
    const auto family = families_.find(use.family);
    return family == families_.end() ? nullptr : family->second.kind_for(use);
  }

  // For the device's creation.
  VkPhysicalDevicePerformanceQueryFeaturesKHR features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR};

 private:
  static perf::MultiplexSets split(const Setup& setup, uint32_t family,
                                   const FamilyCounters& in_family,
                                   const perf::Selection& selection) {
    return perf::split_into_sets(selection, [&](std::span<const CounterId> counters) {
      const auto is_available = [&](CounterId id) { return in_family.contains(id); };
      if (!std::all_of(counters.begin(), counters.end(), is_available)) return false;
      const std::vector<uint32_t> indices = indices_of(in_family, counters);
      const VkQueryPoolPerformanceCreateInfoKHR info = pool_info(family, indices);
      uint32_t passes = 0;
      setup.instance.next.GetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR(setup.handle, &info,
                                                                                &passes);
      return passes == 1;
    });
  }

  const perf::GpuIdentity gpu_;
  perf::Layout layout_;
  std::map<uint32_t, KhrFamily> families_;
  const Driver* locked_ = nullptr;
};

// Takes out of the selection the counters of `scope`, whose queries are wider than a row.
void leave_out_scope(const QuerySource::Setup& setup, const KhrCatalogue& available,
                     VkPerformanceCounterScopeKHR scope, const Error& why,
                     perf::Selection& selection) {
  std::vector<CounterId> left_out;
  const auto has_scope = [&](CounterId id) {
    const bool has = std::any_of(available.families.begin(), available.families.end(),
                                 [&](const FamilyCounters& in_family) {
                                   return in_family.contains(id) && in_family.at(id).scope == scope;
                                 });
    if (has) left_out.push_back(id);
    return has;
  };
  std::erase_if(selection.counters, has_scope);
  std::erase_if(selection.if_they_fit, has_scope);
  if (left_out.empty()) return;
  setup.notices.push_back(
      {why.reason + perf::listed_names(available.catalogue, left_out), why.remedy});
}

perf::Selection select_for_mode(const QuerySource::Setup& setup, const KhrCatalogue& available) {
  perf::Selection selection = perf::select(available.catalogue, setup.names);
  setup.notices.insert(setup.notices.end(), selection.problems.begin(), selection.problems.end());
  if (setup.options.mode < Mode::batch) {
    leave_out_scope(setup, available, VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_BUFFER_KHR,
                    {"left out, because they count only whole command buffers: ",
                     "use the mode batch or frame"},
                    selection);
  }
  if (setup.options.mode < Mode::rt) {
    leave_out_scope(setup, available, VK_PERFORMANCE_COUNTER_SCOPE_RENDER_PASS_KHR,
                    {"left out, because they count only whole render passes: ", "use the mode rt"},
                    selection);
  }
  return selection;
}

}  // namespace

QuerySource::Made make_khr_source(const QuerySource::Setup& setup) {
  constexpr const char* extension = VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME;
  if (!setup.gpu.has_extension(extension)) return no_khr_counters(setup.gpu.properties);
  // It would need the one lock, and the one pool that a command buffer may use.
  if (setup.request.enables(extension)) {
    return Error{"the program enables VK_KHR_performance_query for itself",
                 "switch its own profiling off, or use counters=stats"};
  }
  const KhrCatalogue available = KhrCatalogue::read(
      setup.handle, static_cast<uint32_t>(setup.gpu.families.size()),
      setup.instance.next.EnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR);
  if (available.catalogue.counters.empty()) return no_khr_counters(setup.gpu.properties);
  const Result<void> sound = perf::intel::check_driver_equations(setup.gpu.identity, setup.notices);
  if (!sound) return sound.error();

  auto source = std::make_unique<KhrSource>(setup, available, select_for_mode(setup, available));
  if (source->layout().columns.empty()) return nullptr;
  if (!setup.request.enable_feature(
          source->features,
          &VkPhysicalDevicePerformanceQueryFeaturesKHR::performanceCounterQueryPools)) {
    return DeviceRequest::unknown_structure_error();
  }
  setup.request.enable(extension);
  return source;
}

}  // namespace drawmeter::vulkan
