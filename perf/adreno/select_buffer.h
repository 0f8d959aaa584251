// Our own command buffer, which writes the select registers.
#pragma once

#include "perf/adreno/msm.h"

namespace drawmeter::perf::adreno {

// The command processor's packets that select what the counters count.
std::vector<uint32_t> select_packets(std::span<const Slot> slots);

// It lives as long as the node is open.
class SelectBuffer {
 public:
  static Result<SelectBuffer> create(const os::File& node, std::span<const Slot> slots);

  // Wakes the GPU if it is suspended.
  Result<void> submit();
  // Whether the latest submission has run, after waiting up to `timeout` for it.
  bool has_run(std::chrono::nanoseconds timeout) const;

 private:
  SelectBuffer(const os::File& node, uint32_t handle, uint32_t size)
      : node_(&node), handle_(handle), size_(size) {}

  const os::File* node_;
  uint32_t handle_;
  uint32_t size_;
  uint32_t fence_ = 0;
};

}  // namespace drawmeter::perf::adreno
