#include "perf/adreno/clock_map.h"

#include <cmath>

#include "perf/adreno/equation.h"

namespace drawmeter::perf::adreno {
namespace {

constexpr uint64_t sync_interval_ns = 250'000'000;

double ticks_between(uint64_t from, uint64_t to) {
  return static_cast<double>(static_cast<int64_t>(to - from));
}

}  // namespace

ClockMap::ClockMap(ClockPair pair)
    : measured_(pair), mapped_(pair.ticks), ticks_per_ns_(ticks_per_second / 1e9) {}

uint64_t ClockMap::ticks_at(uint64_t cpu_ns) const {
  return mapped_ + std::llround(static_cast<double>(cpu_ns - measured_.cpu_ns) * ticks_per_ns_);
}

bool ClockMap::needs_sync(uint64_t cpu_ns) const {
  return cpu_ns - measured_.cpu_ns >= sync_interval_ns;
}

bool ClockMap::sync(ClockPair pair) {
  constexpr double max_drift = 0.002;  // Far beyond what two crystals differ by.
  const uint64_t mapped = ticks_at(pair.cpu_ns);
  const double behind = ticks_between(mapped, pair.ticks);
  const double passed = ticks_between(measured_.ticks, pair.ticks);
  if (std::abs(behind) >= passed * max_drift) {
    *this = ClockMap(pair);
    return false;
  }
  ticks_per_ns_ = (passed + behind) / static_cast<double>(pair.cpu_ns - measured_.cpu_ns);
  measured_ = pair;
  mapped_ = mapped;
  return true;
}

}  // namespace drawmeter::perf::adreno
