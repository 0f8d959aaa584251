// Finds a queue's stamps on a sampler's clock.
#pragma once

#include <cstdint>

#include "perf/sampler.h"

namespace drawmeter {

// Both read one counter. But a stamp may have fewer bits, and in GL it is scaled to nanoseconds
// after the counter has wrapped, and then cut short again.
class StampPlacer {
 public:
  StampPlacer(const perf::SampleClock& samples, uint32_t stamp_bits, double stamp_ns);

  // Of the sampler's ticks that `stamp` can stand for, those nearest to `near`.
  uint64_t place(uint64_t stamp, uint64_t near) const;
  uint64_t length(uint64_t stamp_ticks) const;

 private:
  const uint32_t counter_bits_;
  const uint32_t stamp_bits_;
  long double stamps_per_tick_;
};

}  // namespace drawmeter
