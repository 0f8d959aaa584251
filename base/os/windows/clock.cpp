#include "base/os/clock.h"

#include "base/os/windows/win32.h"

namespace drawmeter::os {

const char* const monotonic_clock_name = "QueryPerformanceCounter";

// That counter is not adjusted, and goes on during suspend.
uint64_t now_ns(Clock clock) {
  constexpr uint64_t second_ns = 1'000'000'000;
  if (clock == Clock::time_of_day) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return unix_time_ns(now);
  }
  LARGE_INTEGER count, frequency;
  QueryPerformanceCounter(&count);
  QueryPerformanceFrequency(&frequency);
  const uint64_t ticks = count.QuadPart, hertz = frequency.QuadPart;
  return ticks / hertz * second_ns + ticks % hertz * second_ns / hertz;
}

}  // namespace drawmeter::os
