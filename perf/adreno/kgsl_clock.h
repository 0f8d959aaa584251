// The always-on counter as timestamp queries read it. kgsl adds an offset when it is read as a
// counter, and gives the register's own value only to a profiled submission.
#pragma once

#include "perf/adreno/clock_map.h"
#include "perf/adreno/system.h"

namespace drawmeter::perf::adreno {

class KgslClock {
 public:
  // `node` must outlive it. Closing that frees what this allocates.
  static Result<KgslClock> create(const os::File& node);

  // Submits a command that does nothing, and waits for it. The CPU's clock is the time of day.
  Result<ClockPair> read();

 private:
  KgslClock(const os::File& node, uint32_t context, uint64_t gpu_address, Mapping memory)
      : node_(&node), context_(context), gpu_address_(gpu_address), memory_(std::move(memory)) {}

  const os::File* node_;
  uint32_t context_;
  uint64_t gpu_address_;
  Mapping memory_;
};

}  // namespace drawmeter::perf::adreno
