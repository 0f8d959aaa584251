// The frames that a command is asked about.
#pragma once

#include <cstdint>
#include <string_view>

namespace drawmeter::report {

struct FrameRange {
  uint64_t first = 0;
  uint64_t last = UINT64_MAX;

  bool holds(uint64_t frame) const { return frame >= first && frame <= last; }
};

// `A-B`, `A-`, `-B` or `A`; empty for all frames. Refuses anything else.
FrameRange parse_frame_range(std::string_view text);

}  // namespace drawmeter::report
