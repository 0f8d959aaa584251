// Decides, for the command buffers of one batch, how their stamps are reset and read.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "layer/vulkan/commands/command_buffer.h"
#include "layer/vulkan/device.h"
#include "measure/submission.h"

namespace drawmeter::vulkan {

// One of our command buffers, and the index of the program's that it goes before.
struct Insertion {
  size_t position;
  VkCommandBuffer commands;
};

class BatchPlanner {
 public:
  BatchPlanner(Device& device, DeviceQueue& queue, Submission& submission)
      : device_(device), queue_(queue), submission_(submission) {}

  // Adds the batch's executions to the submission. If `can_insert` is false, none of ours can join
  // the batch. Returns the insertions in order.
  std::vector<Insertion> plan(std::span<const VkCommandBuffer> buffers, bool can_insert);

 private:
  // Buffers that nothing may come between: a pass is suspended from each to the next.
  struct Chain {
    size_t begin = 0;
    size_t end = 0;
    std::vector<std::shared_ptr<const Recording>> recordings;
    QuerySets sets;
    std::optional<Unmeasured> obstacle;
    bool whole = true;  // Every buffer's recording is known.
    bool has_queries = false;
    bool has_counters = false;
    bool host_counters_reset = false;
    bool any_simultaneous = false;
    bool first_simultaneous = false;
    bool last_simultaneous = false;

    void add(const Recorded& recorded);
  };

  void plan_chain(Chain& chain);
  Execution* admit(Chain& chain);
  bool wrap(const Chain& chain, Execution* execution);
  void use_host(const Chain& chain, Execution* execution);
  void calibrate(Execution& execution);

  Device& device_;
  DeviceQueue& queue_;
  Submission& submission_;
  bool can_insert_ = true;
  std::vector<Insertion> insertions_;
};

}  // namespace drawmeter::vulkan
