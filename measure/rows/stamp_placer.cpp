#include "measure/rows/stamp_placer.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace drawmeter {

StampPlacer::StampPlacer(const perf::SampleClock& samples, uint32_t stamp_bits, double stamp_ns)
    : counter_bits_(samples.valid_bits), stamp_bits_(std::clamp(stamp_bits, 1U, 64U)) {
  // From whole frequencies, since the least error in a tick's length is multiplied by the uptime.
  stamps_per_tick_ = std::roundl(1e9L / stamp_ns) / std::roundl(1e9L / samples.tick_ns);
  // Drivers round the length that they report, some of them to whole nanoseconds.
  if (std::abs(stamps_per_tick_ - 1) < 0.02L) stamps_per_tick_ = 1;
}

uint64_t StampPlacer::place(uint64_t stamp, uint64_t near) const {
  // Only a wrap that is so few ticks away can lie between the stamp and `near`.
  constexpr int64_t at_hand = 1 << 26;
  const uint32_t spare_bits = 64 - stamp_bits_;
  int64_t nearest = std::numeric_limits<int64_t>::max();
  const auto consider = [&](long double stamp_at_near) {
    const auto expected = static_cast<uint64_t>(std::llroundl(stamp_at_near));
    const int64_t distance = static_cast<int64_t>((stamp - expected) << spare_bits) >> spare_bits;
    const auto size = [](int64_t value) { return std::abs(static_cast<long double>(value)); };
    if (size(distance) < size(nearest)) nearest = distance;
  };
  // `counter` is what the counter would read at `near`, had it wrapped as often as at the stamp.
  const auto consider_counter = [&](int64_t counter) {
    consider(counter * stamps_per_tick_);
    if (stamps_per_tick_ == 1) return;
    // Older Mesa scales the counter's upper half by itself, and drops the fraction.
    for (const int64_t upper : {(counter - at_hand) >> 32, (counter + at_hand) >> 32}) {
      const long double scaled = upper * stamps_per_tick_;
      const long double dropped = scaled - std::floor(scaled + 1e-9L);
      consider(counter * stamps_per_tick_ - dropped * 0x1p32L);
    }
  };
  consider_counter(near);
  if (counter_bits_ < 62) {
    const int64_t range = int64_t{1} << counter_bits_, wrapped = near % range;
    for (const int64_t counter : {wrapped - range, wrapped, wrapped + range}) {
      if (counter > -at_hand && counter < range + at_hand) consider_counter(counter);
    }
  }
  return near + std::llroundl(nearest / stamps_per_tick_);
}

uint64_t StampPlacer::length(uint64_t stamp_ticks) const {
  return std::llroundl(stamp_ticks / stamps_per_tick_);
}

}  // namespace drawmeter
