// The CPU's clocks.
#pragma once

#include <cstdint>

namespace drawmeter::os {

enum class Clock : uint8_t {
  monotonic,
  unadjusted,  // Its rate is not corrected by NTP.
  since_boot,  // It goes on during suspend.
};

uint64_t now_ns(Clock clock = Clock::monotonic);

}  // namespace drawmeter::os
