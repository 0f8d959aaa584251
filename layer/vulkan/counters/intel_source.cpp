// The `intel` source: VK_INTEL_performance_query.
#include <utility>

#include "base/os/thread.h"
#include "layer/vulkan/counters/query_source.h"
#include "perf/intel/driver_counters.h"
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
    const perf::intel::StdinKeeper keeper;
    driver_->next.UninitializePerformanceApiINTEL(driver_->handle);
  }

  Result<void> open(const Driver& driver) override {
    const VkInitializePerformanceApiInfoINTEL api{
        VK_STRUCTURE_TYPE_INITIALIZE_PERFORMANCE_API_INFO_INTEL};
    if (driver.next.InitializePerformanceApiINTEL(driver.handle, &api) != VK_SUCCESS)
      return rejection();
    driver_ = &driver;
    kind_ = make_kind(driver);
    return {};
  }

  Result<void> add_queue(VkQueue queue, uint32_t family) override {
    if (!can_count_[family] || query_->has_given_up()) return {};
    const std::lock_guard lock(mutex_);
    Result<void> done =
        std::exchange(has_stream_, true) ? query_->load_registers() : query_->load();
    if (done) done = configure(queue);
    query_->unload();
    if (!done) query_->give_up();
    return done;
  }

  const perf::Layout& layout() const override { return query_->layout(); }
  VkQueryType query_type() const override { return VK_QUERY_TYPE_PERFORMANCE_QUERY_INTEL; }
  QueryKind* kind_for(const QueryUse& use) override {
    return can_count_[use.family] && !query_->has_given_up() ? kind_.get() : nullptr;
  }

 private:
  static Error rejection() {
    return {"the driver rejects the counter configuration", "use counters=khr or counters=oa"};
  }

  // Mesa 26 keeps only the id of our registers, so they stay loaded until its stream is open. It
  // removes that id at the release, which therefore comes now, before the kernel can reuse it.
  Result<void> configure(VkQueue queue) {
    const DeviceTable& next = driver_->next;
    const VkPerformanceConfigurationAcquireInfoINTEL request{
        VK_STRUCTURE_TYPE_PERFORMANCE_CONFIGURATION_ACQUIRE_INFO_INTEL, nullptr,
        VK_PERFORMANCE_CONFIGURATION_TYPE_COMMAND_QUEUE_METRICS_DISCOVERY_ACTIVATED_INTEL};
    VkPerformanceConfigurationINTEL configuration = VK_NULL_HANDLE;
    // Mesa fails with VK_INCOMPLETE, which is no error code.
    if (next.AcquirePerformanceConfigurationINTEL(driver_->handle, &request, &configuration) !=
        VK_SUCCESS) {
      return rejection();
    }
    // The loader has not yet made the queue fit for the layers below.
    const bool is_set =
        driver_->set_loader_data(driver_->handle, queue) == VK_SUCCESS &&
        next.QueueSetPerformanceConfigurationINTEL(queue, configuration) == VK_SUCCESS &&
        query_->has_stream();
    next.ReleasePerformanceConfigurationINTEL(driver_->handle, configuration);
    return is_set ? Result<void>() : query_->give_up();
  }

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
  os::Mutex mutex_;  // For adding queues.
  bool has_stream_ = false;
  std::unique_ptr<QueryKind> kind_;
};

}  // namespace

QuerySource::Made make_intel_source(const QuerySource::Setup& setup) {
  constexpr const char* extension = VK_INTEL_PERFORMANCE_QUERY_EXTENSION_NAME;
  if (perf::CounterRequest(setup.options.all_counters()).wants("khr"))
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
  (*query)->unload();
  if (!setup.request.enable(extension)) return perf::intel::no_raw_queries(extension);
  return std::make_unique<IntelSource>(std::move(*query), setup.gpu);
}

}  // namespace drawmeter::vulkan
