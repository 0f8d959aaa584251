// A source whose counters are read by Vulkan queries around the program's work.
#pragma once

#include <memory>
#include <vector>

#include "base/result.h"
#include "config/options.h"
#include "layer/vulkan/device_request.h"
#include "layer/vulkan/objects/resources.h"
#include "measure/model/event.h"
#include "perf/query_decoder.h"

namespace drawmeter::vulkan {

// Where a query may begin and end. None is ever open while secondaries run.
enum class QueryScope : uint8_t {
  // Never around a pass, since it could not be ended for a query that the program begins inside.
  subpass,
  anywhere,
  outside_passes,
  whole_buffer,
};

// Queries that can come from the same pool.
struct QueryKind {
  const perf::QueryDecoder& decoder;
  uint32_t set_index = 0;
  QueryScope scope = QueryScope::anywhere;
  // The GPU copies its results, which are 64-bit words. Else the host reads them, with no flags.
  bool copied = false;
  uint32_t lease_size = 0;  // How many a recording takes at a time.
  Slabs<QueryPool> pools;

  // If it is 0, the values are known without a query, and none is begun.
  size_t result_size() const { return decoder.result_size(set_index); }
};

// What a query is wanted for.
struct QueryUse {
  uint32_t family = 0;
  bool secondary = false;
  uint64_t frame = 0;  // In which its recording began; 0 unless a source multiplexes.
  EventType work = EventType::other;
  bool has_graphics_pipeline = false;
};

// Made before its device, and destroyed just before it.
class QuerySource {
 public:
  struct Setup {
    const Instance& instance;
    VkPhysicalDevice handle;
    const Gpu& gpu;
    const Options& options;
    std::vector<std::string> names;  // For perf::select().
    DeviceRequest& request;          // Gets the extensions and features that the source needs.
    std::vector<Error>& notices;     // Gets what the user should know.
  };
  // Null if nothing is selected, which the notices then explain.
  using Made = Result<std::unique_ptr<QuerySource>>;

  virtual ~QuerySource() = default;

  // The device now exists. After an error the source is destroyed.
  virtual Result<void> open(const Driver& driver) = 0;
  // The program has just got this queue.
  virtual Result<void> add_queue(VkQueue, uint32_t /*family*/) { return {}; }

  virtual const perf::Layout& layout() const = 0;
  virtual VkQueryType query_type() const = 0;
  virtual bool multiplexes() const { return false; }
  // Null if no query may hold such work. It is called for each event, by any thread.
  virtual QueryKind* kind_for(const QueryUse& use) = 0;
};

// device_counters.cpp lists these.
QuerySource::Made make_statistics_source(const QuerySource::Setup& setup);
QuerySource::Made make_khr_source(const QuerySource::Setup& setup);
QuerySource::Made make_intel_source(const QuerySource::Setup& setup);

}  // namespace drawmeter::vulkan
