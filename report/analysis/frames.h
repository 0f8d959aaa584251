// Each frame's sums, and how long it lasted.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "report/analysis/busy_time.h"
#include "report/analysis/totals.h"
#include "report/read/reader.h"

namespace drawmeter::report {

struct Frame {
  struct OnQueue {
    uint32_t queue;
    uint32_t device;
    double start_ns;
    double end_ns;
    double busy_ns = 0;
    double own_ns = 0;  // Without what is counted for another queue of the device.
  };

  uint64_t number = 0;
  Totals total;
  double gpu_ns = 0;      // Overlap counts once.
  double stalled_ns = 0;  // Of rows that may hold the CPU's time.
  std::vector<OnQueue> queues;
  uint32_t window = 0;
  // From the end of its window's frame before to the end of this one, so that it holds both the
  // wait for this frame's work and the work. Unknown if that frame was not captured.
  std::optional<double> period_ns;
  // The same from the frame before of any window. These add up to the time that passed.
  std::optional<double> elapsed_ns;

  bool may_draw = false;
  uint64_t signature = 0;  // Equal for frames of the very same work.
  // The sum of a point for each row, which its shaders and queue pick from a cube around 0.
  std::array<float, 3> content{};

  const OnQueue* on(uint32_t queue) const;
  double start_ns() const;
  double end_ns() const;
};

struct FrameList {
  std::vector<Frame> frames;
  // Its frames are only submits or slices of time, and nothing that a user would see.
  bool frameless = false;
  std::vector<IdleGap> gaps;  // The ten longest, the longest first.
};

class FrameLog {
 public:
  // Each frame stands for `step` of the program's.
  FrameLog(const std::optional<Sidecar>& sidecar, FrameRange selected, uint64_t step);

  // Also for the rows around the selection, which tell when it began. Returns the row's position in
  // its frame.
  uint64_t add(const Row& row);
  void let_go_of_rows();

  FrameList finish() &&;

 private:
  uint32_t device_of(uint32_t queue) const;
  bool is_frameless(std::span<const Frame> frames) const;
  void find_windows(std::span<Frame> frames, uint32_t main_queue) const;
  void find_periods(std::span<Frame> frames, bool frameless) const;

  const Sidecar sidecar_;
  const FrameRange selected_;
  const uint64_t step_;
  const bool rows_mix_types_;
  std::map<uint64_t, Frame> frames_;
  Frame* current_ = nullptr;
  std::vector<BusyTime> devices_;
};

}  // namespace drawmeter::report
