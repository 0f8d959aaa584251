#include "layer/vulkan/readback/batch_planner.h"

#include <utility>

#include "layer/vulkan/readback/counter_readback.h"
#include "layer/vulkan/readback/gpu_readback.h"
#include "layer/vulkan/readback/host_readback.h"

namespace drawmeter::vulkan {

void BatchPlanner::Chain::add(const Recorded& recorded) {
  if (end++ == begin) first_simultaneous = recorded.simultaneous;
  last_simultaneous = recorded.simultaneous;
  any_simultaneous |= recorded.simultaneous;
  if (recorded.obstacle) obstacle = recorded.obstacle;
  whole &= recorded.recording != nullptr;
  if (recorded.recording) recordings.push_back(recorded.recording);
  if (!recorded.queries) return;
  sets.push_back(recorded.queries);
  has_queries |= recorded.queries->has_queries();
  has_counters |= !recorded.queries->counters.empty();
}

std::vector<Insertion> BatchPlanner::plan(std::span<const VkCommandBuffer> buffers,
                                          bool can_insert) {
  can_insert_ = can_insert && queue_.family.wraps;
  const Recorded unknown;
  Chain chain;
  bool suspended = false;
  for (VkCommandBuffer handle : buffers) {
    const CommandBuffer* commands = CommandBuffer::find(handle);
    const Recorded& recorded = commands ? commands->recorded() : unknown;
    chain.add(recorded);
    const Recording* recording = recorded.recording.get();
    if (recording && (recording->resumes || recording->suspends)) suspended = recording->suspends;
    // Of a buffer that we lost track of, we cannot tell whether it leaves a pass suspended.
    if ((suspended || !chain.whole) && chain.end < buffers.size()) continue;
    plan_chain(chain);
    chain = {.begin = chain.end, .end = chain.end};
  }
  return std::exchange(insertions_, {});
}

void BatchPlanner::plan_chain(Chain& chain) {
  Execution* execution = admit(chain);
  if (!execution && !chain.has_queries) return;
  HostReadback::save_unread(chain.sets);
  if (chain.has_counters) {
    chain.host_counters_reset =
        CounterReadback::prepare(device_, chain.sets, chain.any_simultaneous);
  }

  // On a family that cannot wrap, a simultaneous-use buffer has stamps only from secondaries that
  // are not; and those make it ordinary.
  const bool host_can_reset =
      device_.capabilities.host_reset && (!chain.any_simultaneous || !queue_.family.wraps);
  const bool host_can_read =
      host_can_reset && !(execution && (execution->stamp_before || execution->stamp_after));
  if (host_can_read && device_.prefers_host_reads && !chain.has_counters) {
    return use_host(chain, execution);
  }
  if (can_insert_ && wrap(chain, execution)) return;
  if (host_can_read) return use_host(chain, execution);

  if (execution)
    submission_.drop(can_insert_ ? Unmeasured::out_of_memory : Unmeasured::no_readback);
  // Measured or not, the stamps in the buffers will be written, so their queries must be reset.
  if (host_can_reset) {
    use_host(chain, nullptr);
  } else if (can_insert_ && chain.has_queries) {
    wrap(chain, nullptr);
  }
}

Execution* BatchPlanner::admit(Chain& chain) {
  Execution* execution = submission_.add(std::move(chain.recordings));
  if (!execution) return nullptr;
  if (!chain.whole) chain.obstacle = Unmeasured::out_of_memory;
  if (device_.is_lost()) chain.obstacle = Unmeasured::device_lost;
  if (chain.obstacle) {
    submission_.drop(*chain.obstacle);
    return nullptr;
  }
  calibrate(*execution);
  return execution;
}

bool BatchPlanner::wrap(const Chain& chain, Execution* execution) {
  const GpuReadback::Shape shape{.queue = queue_.handle,
                                 .family = queue_.family.index,
                                 .first_simultaneous = chain.first_simultaneous,
                                 .last_simultaneous = chain.last_simultaneous,
                                 .stamps = execution ? execution->stamps.size() : 0,
                                 .stamp_before = execution && execution->stamp_before,
                                 .stamp_after = execution && execution->stamp_after,
                                 .resets_host_counters = !chain.host_counters_reset};
  std::shared_ptr<GpuReadback> readback = GpuReadback::take(device_, chain.sets, shape);
  if (!readback) return false;
  insertions_.push_back({chain.begin, readback->before()});
  if (!execution) return true;
  insertions_.push_back({chain.end, readback->after()});
  if (HostBuffer::is_mapped_by_copy()) readback->hide_until(device_.fence_behind(queue_));
  execution->source = chain.has_counters
                          ? CounterReadback::source(device_, queue_, readback, chain.sets)
                          : GpuReadback::source(std::move(readback), chain.sets);
  return true;
}

void BatchPlanner::use_host(const Chain& chain, Execution* execution) {
  HostReadback::reset(device_, chain.sets);
  if (execution) execution->source = HostReadback::source(device_, chain.sets);
}

void BatchPlanner::calibrate(Execution& execution) {
  constexpr uint64_t period_ns = 500'000'000;
  if (!device_.capabilities.calibration || execution.submitted_ns < queue_.calibration_due_ns)
    return;
  queue_.calibration_due_ns = execution.submitted_ns + period_ns;
  // Only the GPU's clock is asked for, since not every driver can read CLOCK_MONOTONIC.
  const VkCalibratedTimestampInfoEXT domain{VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT,
                                            nullptr, VK_TIME_DOMAIN_DEVICE_EXT};
  uint64_t ticks = 0;
  uint64_t deviation = 0;
  const uint64_t before = os::now_ns();
  if (device_.next.GetCalibratedTimestampsEXT(device_.handle, 1, &domain, &ticks, &deviation) ==
      VK_SUCCESS) {
    execution.calibration = {ticks, before + (os::now_ns() - before) / 2};
  }
}

}  // namespace drawmeter::vulkan
