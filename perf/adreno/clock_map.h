// Puts readings of a CPU clock on the GPU's.
#pragma once

#include <cstdint>

namespace drawmeter::perf::adreno {

// The two clocks at one moment.
struct ClockPair {
  uint64_t cpu_ns = 0;
  uint64_t ticks = 0;
};

class ClockMap {
 public:
  explicit ClockMap(ClockPair pair = {});

  // `cpu_ns` must not be before the latest pair.
  uint64_t ticks_at(uint64_t cpu_ns) const;
  bool needs_sync(uint64_t cpu_ns) const;

  // Adjusts the rate so as to meet the GPU's clock by the next pair: a step would falsify the
  // length of a sample. If the clock has jumped, it starts over and returns false.
  bool sync(ClockPair pair);

 private:
  ClockPair measured_;
  uint64_t mapped_;  // What the map gives for measured_.cpu_ns.
  double ticks_per_ns_;
};

}  // namespace drawmeter::perf::adreno
