// The statistics over some frames.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "report/analysis/frames.h"
#include "report/analysis/statistics.h"

namespace drawmeter::report {

struct FramePercentiles : Percentiles {
  uint64_t worst_frame = 0;
};

struct QueueLoad {
  uint32_t queue = 0;
  double busy_ns = 0;
  std::optional<double> idle_ns;  // Unknown if no frame's length is.

  std::optional<double> busy_share() const {
    if (!idle_ns || busy_ns + *idle_ns == 0) return std::nullopt;
    return busy_ns / (busy_ns + *idle_ns);
  }
};

enum class Bottleneck : uint8_t { unknown, gpu, partly_gpu, not_gpu };

struct FrameStats {
  FramePercentiles gpu;
  std::map<uint32_t, FramePercentiles> window_periods;
  std::optional<FramePercentiles> period;  // Of the window with the most frames.
  std::vector<QueueLoad> queues;
  double elapsed_ns = 0;
  // How busy the busiest device is: in a typical frame, or else over all of `elapsed_ns`.
  std::optional<double> busy_share;
  bool share_is_typical = false;
  double stalled_share = 0;  // The same of rows that may hold the CPU's time, and are not in it.
  Bottleneck bottleneck = Bottleneck::unknown;
};

FrameStats frame_stats_of(std::span<const Frame> frames, bool frameless);

}  // namespace drawmeter::report
