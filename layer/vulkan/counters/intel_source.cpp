// The `intel` source: VK_INTEL_performance_query.
#include "layer/vulkan/counters/query_source.h"
#include "perf/intel/raw_query.h"
#include "perf/selection.h"

namespace drawmeter::vulkan {
namespace {

using perf::intel::RawQuery;

class IntelSource final : public QuerySource {
 public:
  IntelSource(std::unique_ptr<RawQuery> query, const Gpu& gpu) : query_(std::move(query)) {
    // Only the render engine can write a report.
    for (const VkQueueFamilyProperties& family : gpu.families) {
      can_count_.push_back((family.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0);
    }
  }

  ~IntelSource() override {
    if (!driver_) return;
    kind_.reset();
    const DeviceTable& next = driver_->next;
    if (configuration_) next.ReleasePerformanceConfigurationINTEL(driver_->handle, configuration_);
    next.UninitializePerformanceApiINTEL(driver_->handle);
  }

  Result<void> open(const Driver& driver) override {
    const Error rejected{"the driver rejects the counter configuration",
                         "use counters=khr or counters=oa"};
    const VkInitializePerformanceApiInfoINTEL api{
        VK_STRUCTURE_TYPE_INITIALIZE_PERFORMANCE_API_INFO_INTEL};
    if (driver.next.InitializePerformanceApiINTEL(driver.handle, &api) != VK_SUCCESS)
      return rejected;
    driver_ = &driver;
    const VkPerformanceConfigurationAcquireInfoINTEL request{
        VK_STRUCTURE_TYPE_PERFORMANCE_CONFIGURATION_ACQUIRE_INFO_INTEL, nullptr,
        VK_PERFORMANCE_CONFIGURATION_TYPE_COMMAND_QUEUE_METRICS_DISCOVERY_ACTIVATED_INTEL};
    VkPerformanceConfigurationINTEL acquired = VK_NULL_HANDLE;
    // Mesa fails with VK_INCOMPLETE, which is no error code.
    if (driver.next.AcquirePerformanceConfigurationINTEL(driver.handle, &request, &acquired) !=
        VK_SUCCESS) {
      return rejected;
    }
    configuration_ = acquired;
    query_->unload();
    kind_ = make_kind(driver);
    return {};
  }

  Result<void> add_queue(VkQueue queue, uint32_t family) override {
    if (!can_count_[family]) return {};
    // The loader has not yet made the queue fit for the layers below.
    if (driver_->set_loader_data(driver_->handle, queue) == VK_SUCCESS &&
        driver_->next.QueueSetPerformanceConfigurationINTEL(queue, configuration_) == VK_SUCCESS) {
      return {};
    }
    return query_->give_up();
  }

  const perf::Layout& layout() const override { return query_->layout(); }
  VkQueryType query_type() const override { return VK_QUERY_TYPE_PERFORMANCE_QUERY_INTEL; }
  QueryKind* kind_for(const QueryUse& use) override {
    return can_count_[use.family] && !query_->has_given_up() ? kind_.get() : nullptr;
  }

 private:
  std::unique_ptr<QueryKind> make_kind(const Driver& driver) const {
    constexpr uint32_t pool_size = 1024, lease_size = 32;
    const auto make_pool = [&driver](uint32_t queries) {
      const VkQueryPoolPerformanceQueryCreateInfoINTEL info{
          VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_QUERY_CREATE_INFO_INTEL, nullptr,
          VK_QUERY_POOL_SAMPLING_MODE_MANUAL_INTEL};
      return QueryPool::make(driver, VK_QUERY_TYPE_PERFORMANCE_QUERY_INTEL, queries, 0, &info);
    };
    return std::unique_ptr<QueryKind>(
        new QueryKind{.decoder = *query_, .lease_size = lease_size, .pools{pool_size, make_pool}});
  }

  const std::unique_ptr<RawQuery> query_;
  std::vector<bool> can_count_;  // By family.
  const Driver* driver_ = nullptr;
  VkPerformanceConfigurationINTEL configuration_ = VK_NULL_HANDLE;
  std::unique_ptr<QueryKind> kind_;
};

}  // namespace

QuerySource::Made make_intel_source(const QuerySource::Setup& setup) {
  constexpr const char* extension = VK_INTEL_PERFORMANCE_QUERY_EXTENSION_NAME;
  if (perf::CounterRequest(setup.options.counters).wants("khr"))
    return perf::oa_unit_taken_by("khr");
  if (setup.request.enables(extension) ||
      setup.request.enables(VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME)) {
    return Error{"the program enables performance queries for itself",
                 "switch its own profiling off, or use counters=stats"};
  }
  auto query = RawQuery::open(
      perf::intel::QueryApi::vulkan,
      {.gpu = setup.gpu.identity, .names = setup.names, .metrics = setup.options.metrics},
      setup.notices);
  if (!query) return query.error();
  if (const Result<void> loaded = (*query)->load(); !loaded) return loaded.error();
  if (!setup.request.enable(extension)) return perf::intel::no_raw_queries(extension);
  return std::make_unique<IntelSource>(std::move(*query), setup.gpu);
}

}  // namespace drawmeter::vulkan
