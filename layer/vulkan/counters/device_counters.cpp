#include "layer/vulkan/counters/device_counters.h"

#include "measure/counter_notices.h"
#include "measure/process.h"

namespace drawmeter::vulkan {
namespace {

struct SourceMaker {
  std::string_view name;
  QuerySource::Made (*make)(const QuerySource::Setup& setup);
};

QuerySource::Made reject_gl_source(const QuerySource::Setup&) {
  return Error{"it counts only the work of GL contexts", "for Vulkan, use counters=khr"};
}

constexpr SourceMaker source_makers[] = {
    {"stats", make_statistics_source},
    {"khr", make_khr_source},
    {"gl", reject_gl_source},
    {"intel", make_intel_source},
};

}  // namespace

QuerySources request_counters(Session& session, const Instance& instance, VkPhysicalDevice handle,
                              const Gpu& gpu, DeviceRequest& request) {
  const perf::CounterRequest requested = requested_counters(session.options());
  QuerySources sources;
  for (const SourceMaker& maker : source_makers) {
    if (!requested.wants(maker.name)) continue;
    // The request may point into a source once it is made, so keeping it must not fail.
    sources.reserve(std::size(source_makers));
    std::vector<Error> notices;
    QuerySource::Made made = maker.make(
        {instance, handle, gpu, session.options(), requested.of(maker.name), request, notices});
    if (made && *made) sources.push_back(std::move(*made));
    guarded(session, [&] {
      log_notices(maker.name, notices);
      if (!made) log_unavailable(maker.name, made.error());
    });
  }
  return sources;
}

void DeviceCounters::open(QuerySources sources) {
  for (std::unique_ptr<QuerySource>& source : sources) {
    if (const Result<void> opened = source->open(driver_); !opened) {
      log_unavailable(source->layout().source, opened.error());
      continue;
    }
    multiplexes_ |= source->multiplexes();
    sources_.push_back(std::move(source));
  }
}

QueueCounters DeviceCounters::add_queue(VkQueue queue, uint32_t family) {
  QueueCounters counters;
  for (const auto& source : sources_) {
    if (const Result<void> added = source->add_queue(queue, family); !added) {
      log_unavailable(source->layout().source, added.error());
    }
    counters.add(source->layout());
  }
  return counters;
}

void DeviceCounters::report_full_pool(size_t source) {
  log_unavailable(sources_[source]->layout().source,
                  {"out of queries, so some rows have empty cells",
                   "use a coarser mode, or a larger interval"});
}

bool DeviceCounters::allows_whole_buffers(size_t source) {
  if (whole_buffers_.load(std::memory_order_relaxed)) return true;
  log_unavailable(sources_[source]->layout().source,
                  {"counters of whole command buffers cannot be read in a program that uses "
                   "secondary command buffers or suspends passes",
                   "choose counters of a narrower scope"});
  return false;
}

void DeviceCounters::add_program_pool(VkQueryPool pool, VkQueryType type) {
  for (size_t source = 0; source < sources_.size(); ++source) {
    if (sources_[source]->query_type() != type) continue;
    program_pools_.set(pool, std::make_shared<const size_t>(source));
  }
}

}  // namespace drawmeter::vulkan
