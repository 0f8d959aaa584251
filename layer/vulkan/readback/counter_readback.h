// How the results of an execution's counter queries come back.
#pragma once

#include <memory>
#include <vector>

#include "base/os/thread.h"
#include "layer/vulkan/objects/submit_fence.h"
#include "layer/vulkan/readback/result_runs.h"
#include "measure/model/execution.h"

namespace drawmeter::vulkan {

class Device;
struct DeviceQueue;

// Counters always take a GpuReadback, which resets their queries and copies what may be copied.
// Performance queries need not allow that (VUID-vkCmdCopyQueryPoolResults-queryType-03232), so the
// host reads those: once a fence of ours has passed, or else just before they are run again.
class CounterReadback {
 public:
  // Adds the counters to the source of the readback's stamps. It may leave a fence on `queue`.
  static std::unique_ptr<StampSource> source(Device& device, DeviceQueue& queue,
                                             const std::shared_ptr<GpuReadback>& readback,
                                             const QuerySets& sets);
  // The sets are about to run. Saves what the host has yet to read of their last execution, which
  // is lost if that is not done. Returns whether it has also reset the queries that the host reads.
  static bool prepare(const Device& device, const QuerySets& sets, bool simultaneous);

  CounterReadback(const Driver& driver, std::shared_ptr<GpuReadback> readback, QuerySets sets);

  // For a readback that is done. Returns whether there is no more to wait for.
  bool poll(StampSource::Driver driver);
  std::vector<Readings> readings();

 private:
  void save();
  void read_on_host();

  const Driver& driver_;
  const std::shared_ptr<GpuReadback> readback_;
  const QuerySets sets_;
  const std::vector<ResultRun> host_runs_;
  const std::shared_ptr<LastRun> run_;
  std::shared_ptr<SubmitFence> fence_;
  os::Mutex mutex_;
  bool settled_;
  std::vector<std::byte> host_results_;  // Empty if they are lost.
};

}  // namespace drawmeter::vulkan
