// The CPU's clocks.
#pragma once

#include <cstdint>

#include "base/os/compiler.h"

namespace drawmeter::os {

enum class Clock : uint8_t {
  monotonic,
  unadjusted,  // Its rate is not corrected by NTP.
  since_boot,  // It goes on during suspend.
  time_of_day,
};

uint64_t now_ns(Clock clock = Clock::monotonic);
// What the system calls the monotonic one.
extern const char* const monotonic_clock_name;

}  // namespace drawmeter::os
