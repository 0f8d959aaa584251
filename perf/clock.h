// The CPU's clocks.
#pragma once

#include <cstdint>
#include <ctime>

namespace drawmeter::perf {

inline uint64_t now_ns(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<uint64_t>(now.tv_nsec);
}

}  // namespace drawmeter::perf
