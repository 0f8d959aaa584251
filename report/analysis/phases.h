// Finds the stretches of alike frames in a capture, and the warm-up at its start.
#pragma once

#include <vector>

#include "report/analysis/frame_stats.h"

namespace drawmeter::report {

struct Phase {
  FrameRange range;
  size_t frames = 0;
  FrameStats stats;  // Without the warm-up, unless the work has no frames.

  // What it would have lasted without its stutters.
  double usual_length_ns() const {
    const size_t windows = std::max<size_t>(stats.window_periods.size(), 1);
    return frames * (stats.period ? stats.period->median / windows : stats.gpu.median);
  }
};

struct Outline {
  std::vector<Phase> phases;  // Every frame is in one.
  size_t warm_up_frames = 0;  // They are in the first.
};

// Work without frames is one phase.
Outline outline_of(std::span<const Frame> frames, bool frameless);

}  // namespace drawmeter::report
