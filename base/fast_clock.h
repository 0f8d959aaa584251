// The monotonic clock at under half its cost, for one thread that reads it very often.
#pragma once

#include <algorithm>

#include "base/os/clock.h"

namespace drawmeter {

// It goes by the CPU's tick counter for at most 100 us after a true reading. So a counter that
// stops, jumps or changes its rate cannot put it off by more than that.
class FastClock {
 public:
  uint64_t now_ns() {
    const uint64_t elapsed = os::cpu_ticks() - set_at_ticks_;
    const uint64_t ns = elapsed < trusted_ticks_ ? set_at_ns_ + (elapsed * rate_ >> 24) : set();
    return latest_ns_ = std::max(latest_ns_, ns);
  }

 private:
  [[gnu::noinline]] uint64_t set() {
    constexpr uint64_t trusted_ns = 100'000, longest_reading_ticks = 1024;
    const uint64_t ticks = os::cpu_ticks(), ns = os::now_ns();
    const uint64_t span_ns = ns - set_at_ns_, span_ticks = ticks - set_at_ticks_;
    if (span_ns < trusted_ns) return ns;
    if (os::cpu_ticks() - ticks > longest_reading_ticks) return ns;  // We were interrupted.
    // Over a longer span the thread may have slept, and the counter with it.
    if (span_ns < 10 * trusted_ns && span_ticks > span_ns / 16 && span_ticks < span_ns * 16) {
      rate_ = (span_ns << 24) / span_ticks;
      trusted_ticks_ = span_ticks * trusted_ns / span_ns;
    }
    set_at_ticks_ = ticks;
    return set_at_ns_ = ns;
  }

  uint64_t set_at_ticks_ = 0;
  uint64_t set_at_ns_ = 0;
  uint64_t trusted_ticks_ = 0;
  uint64_t rate_ = 0;  // Nanoseconds in 2^24 ticks.
  uint64_t latest_ns_ = 0;
};

}  // namespace drawmeter
