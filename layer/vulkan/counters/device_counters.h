// The query sources of one device.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "layer/vulkan/counters/query_source.h"
#include "layer/vulkan/objects/objects.h"
#include "measure/model/counters.h"
#include "measure/session.h"

namespace drawmeter::vulkan {

using QuerySources = std::vector<std::unique_ptr<QuerySource>>;

// Makes the sources that the user wants, and adds what they need to `request`. The user is told of
// any that the device cannot have.
QuerySources request_counters(Session& session, const Instance& instance, VkPhysicalDevice handle,
                              const Gpu& gpu, DeviceRequest& request);

class DeviceCounters {
 public:
  DeviceCounters(const Driver& driver, Session& session) : driver_(driver), session_(session) {}

  // Keeps those that open. It comes before the device's first queue or command buffer.
  void open(QuerySources sources);
  // Returns the counters of the queue's rows, whose sources are in the same order as ours.
  QueueCounters add_queue(VkQueue queue, uint32_t family);

  std::span<const std::unique_ptr<QuerySource>> sources() const { return sources_; }
  uint64_t multiplex_frame() const { return multiplexes_ ? session_.frames().current().first : 0; }
  void report_full_pool(size_t source);

  // A query around a whole command buffer is begun before anyone knows what the buffer will hold,
  // and must hold neither secondaries nor a suspended pass. The first sign of either ends them.
  void rule_out_whole_buffers() { whole_buffers_.store(false, std::memory_order_relaxed); }
  bool allows_whole_buffers(size_t source);

  // The program's own pools of a type that one of our sources uses.
  void add_program_pool(VkQueryPool pool, VkQueryType type);
  void remove_program_pool(VkQueryPool pool) { program_pools_.erase(pool); }
  // The source that must yield while a query of that pool is open.
  std::shared_ptr<const size_t> conflicting_source(VkQueryPool pool) {
    return program_pools_.find(pool);
  }

 private:
  const Driver& driver_;
  Session& session_;
  QuerySources sources_;
  bool multiplexes_ = false;
  std::atomic<bool> whole_buffers_{true};
  Objects<const size_t> program_pools_;
};

}  // namespace drawmeter::vulkan
