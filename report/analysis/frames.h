// Each frame's sums, and the statistics over all frames.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "report/analysis/statistics.h"
#include "report/analysis/totals.h"

namespace drawmeter::report {

struct Frame {
  struct OnQueue {
    uint32_t queue;
    double start_ns;
    double end_ns;
    double busy_ns = 0;
  };

  uint64_t number = 0;
  Totals total;
  std::vector<OnQueue> queues;
  // From the end of the frame before to the end of this one, so that it holds both the wait for
  // this frame's work and the work. Unknown if the frame before was not captured.
  std::optional<double> period_ns;

  const OnQueue* on(uint32_t queue) const;
};

class FrameLog {
 public:
  // Returns the row's position in its frame.
  uint64_t add(const Row& row);

  // In order, with their periods. Each stands for `step` of the program's frames.
  std::vector<Frame> finish(uint64_t step) &&;

 private:
  std::map<uint64_t, Frame> frames_;
  Frame* current_ = nullptr;
};

struct FramePercentiles : Percentiles {
  uint64_t worst_frame = 0;
};

struct QueueLoad {
  uint32_t queue = 0;
  double busy_ns = 0;
  double idle_ns = 0;
  double typical_share = 0;  // Of a frame's period that the queue is busy for.

  double busy_share() const { return busy_ns > 0 ? busy_ns / (busy_ns + idle_ns) : 0; }
};

enum class Bottleneck : uint8_t { unknown, gpu, partly_gpu, not_gpu };

// All but `warm_up_frames` is of the frames after the warm-up.
struct FrameStats {
  size_t warm_up_frames = 0;
  FramePercentiles gpu;
  Estimate typical_gpu_ns;  // The median, with its noise.
  std::optional<FramePercentiles> period;
  Estimate typical_period_ns;
  std::vector<QueueLoad> queues;
  double busiest_share = 0;  // The highest `typical_share`.
  Bottleneck bottleneck = Bottleneck::unknown;
};

FrameStats frame_stats_of(const std::vector<Frame>& frames);

}  // namespace drawmeter::report
