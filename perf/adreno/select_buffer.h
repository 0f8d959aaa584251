// Our own command buffer, which writes the select registers.
#pragma once

#include "perf/adreno/msm.h"

namespace drawmeter::perf::adreno {

// It lives as long as the node is open.
class SelectBuffer {
 public:
  static Result<SelectBuffer> create(const Descriptor& node, std::span<const Slot> slots);

  // Wakes the GPU if it is suspended.
  std::optional<Error> submit();
  // Whether the latest submission has run, after waiting up to `patience` for it.
  bool has_run(std::chrono::nanoseconds patience) const;

 private:
  SelectBuffer(const Descriptor& node, uint32_t handle, uint32_t size)
      : node_(&node), handle_(handle), size_(size) {}

  const Descriptor* node_;
  uint32_t handle_;
  uint32_t size_;
  uint32_t fence_ = 0;
};

}  // namespace drawmeter::perf::adreno
