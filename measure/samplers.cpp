#include "measure/samplers.h"

#include "measure/counter_notices.h"
#include "measure/rows/sampling.h"
#include "perf/sampled_sources.h"

namespace drawmeter {
namespace {

// GL tells less of a GPU than Vulkan does.
bool may_be_same(const perf::GpuIdentity& a, const perf::GpuIdentity& b) {
  const auto agree = [](uint32_t x, uint32_t y) { return x == 0 || y == 0 || x == y; };
  if (a.node && b.node) return a.node == b.node;
  return agree(a.vendor_id, b.vendor_id) && agree(a.device_id, b.device_id);
}

std::optional<Error> rival_of(std::string_view source, const QueueCounters& counters) {
  for (const QueueCounters::Source& other : counters.sources()) {
    const std::string& name = other.layout.source;
    if (source == "oa" && name != "stats") return perf::oa_unit_taken_by(name);
  }
  return std::nullopt;
}

}  // namespace

std::shared_ptr<Sampling> Samplers::open(const Options& options, const QueueInfo& queue) {
  if (options.all_counters().empty()) return nullptr;
  const perf::CounterRequest requested = requested_counters(options);
  const std::lock_guard lock(mutex_);
  std::erase_if(opened_, [](const Opened& opened) { return opened.sampling.expired(); });
  for (const Opened& opened : opened_) {
    std::shared_ptr<Sampling> sampling = opened.sampling.lock();
    if (sampling && may_be_same(opened.gpu, queue.gpu)) return sampling;
  }
  // Each source is for another maker's GPUs, so at most one opens.
  std::shared_ptr<Sampling> sampling;
  for (const perf::SampledSource& source : perf::sampled_sources()) {
    if (!requested.wants(source.name)) continue;
    const std::optional<Error> rival = rival_of(source.name, queue.counters);
    std::vector<Error> notices;
    const perf::SamplerRequest request{.gpu = queue.gpu,
                                       .names = requested.of(source.name),
                                       .period = options.period,
                                       .metrics = options.metrics,
                                       .devmem = options.devmem};
    auto sampler = rival ? *rival : source.open(request, notices);
    log_notices(source.name, notices);
    if (!sampler) log_unavailable(source.name, sampler.error());
    if (!sampler || sampling) continue;
    sampling = std::make_shared<Sampling>(std::move(*sampler));
    opened_.push_back({queue.gpu, sampling});
  }
  return sampling;
}

}  // namespace drawmeter
