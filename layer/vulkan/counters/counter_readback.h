// How the results of an execution's counter queries come back.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "layer/vulkan/query_set.h"
#include "layer/vulkan/submit_fence.h"
#include "measure/execution.h"

namespace drawmeter::vulkan {

class Device;
struct DeviceQueue;

// Neighbouring queries of one kind, whose results are fetched by one call.
struct ResultRun {
  const QueryKind* kind;
  QueryRun queries;

  size_t stride() const;
  size_t bytes() const { return stride() * queries.count; }
};

// The runs that the GPU copies, or those that the host reads. Their results lie one after another.
std::vector<ResultRun> result_runs(const QuerySets& sets, bool copied);

// Counters always take a Wrapper, which resets their queries and copies what may be copied.
// Performance queries need not allow that (VUID-vkCmdCopyQueryPoolResults-queryType-03232), so the
// host reads those: once a fence of ours has passed, or else just before they are run again.
class CounterReadback {
 public:
  // Adds the counters to the source of the wrapper's stamps. It may leave a fence on `queue`.
  static std::unique_ptr<StampSource> source(Device& device, DeviceQueue& queue,
                                             const std::shared_ptr<Wrapper>& wrapper,
                                             const QuerySets& sets);
  // The sets are about to run. Saves what the host has yet to read of their last execution, which
  // is lost if that is not done. Returns whether it has also reset the queries that the host reads.
  static bool prepare(const Device& device, const QuerySets& sets, bool simultaneous);

  CounterReadback(const Driver& driver, std::shared_ptr<Wrapper> wrapper, QuerySets sets);

  // For a wrapper that is done. Returns whether there is no more to wait for.
  bool poll(StampSource::Driver driver);
  std::vector<Readings> readings();

 private:
  void save();
  void read_on_host();

  const Driver& driver_;
  const std::shared_ptr<Wrapper> wrapper_;
  const QuerySets sets_;
  const std::vector<ResultRun> host_runs_;
  const std::shared_ptr<LastRun> run_;
  std::shared_ptr<SubmitFence> fence_;
  std::mutex mutex_;
  bool settled_;
  std::vector<std::byte> host_results_;  // Empty if they are lost.
};

}  // namespace drawmeter::vulkan
