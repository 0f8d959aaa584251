// What is measured now: the frame, whether it is captured, and whether work needs stamps.
#pragma once

#include <atomic>
#include <vector>

#include "base/os/thread.h"
#include "config/control.h"
#include "measure/record/call_log.h"
#include "measure/record/detail_picker.h"
#include "measure/record/frame_clock.h"
#include "measure/record/frame_log.h"
#include "measure/record/queue.h"

namespace drawmeter {

// Any thread may call any function. None calls the driver or waits.
class FrameControl {
 public:
  struct Frame {
    uint64_t number = Queue::no_frame;
    Merging merging;
    uint64_t now_ns = 0;
    bool captured = false;
    bool output_failed = false;         // Its events can only be counted.
    uint64_t planned_in = Plan::never;  // The earliest `Plan::frame` of what is submitted.
  };

  struct Status {
    uint64_t frame;
    bool capturing;
    bool over;
    std::vector<uint64_t> slow_frames;  // Since the last status, and all before `frame`.
    std::vector<FrameWindows> windows;  // The same.
    FrameKind kind;
    Timing timing;
  };

  FrameControl(const Options& options, CallLog& calls)
      : options_(options), calls_(calls), clock_(options), picker_(options) {}

  Result<void> start();
  // Ends measuring for good. Returns false if it had ended.
  bool stop(bool cut_short = false);
  void note_output_failed() { output_failed_ = true; }
  bool is_stopped() const { return stopped_; }
  bool was_cut_short() const { return cut_short_; }

  // Whether a command buffer that is recorded now needs stamps.
  bool wants_stamps(bool reusable) const {
    const FrameClock::Stamping stamping = stamping_.load(std::memory_order_relaxed);
    return stamping == FrameClock::Stamping::all ||
           (reusable && stamping == FrameClock::Stamping::reusable);
  }
  // For a recording that will run once.
  Plan plan() const {
    const uint64_t both = plan_.load(std::memory_order_relaxed);
    return {both / 2, both % 2 == 1};
  }
  // Whether no frame can be captured any more.
  bool is_over() const { return over_.load(std::memory_order_relaxed); }

  // The frame that work would be in if it were submitted now, and whether it is captured.
  std::pair<uint64_t, bool> current();
  // `window` is the surface or drawable that is presented.
  void signal(FrameClock::Signal signal, uint64_t window = FrameLog::no_window);
  void add_window(int windows = 1);
  void remove_window() { add_window(-1); }
  void set_vsync(uint64_t window, bool vsync, bool is_default = false);
  Frame for_submission();
  void note_work(const Frame& frame);
  uint64_t take_batch_numbers(uint64_t count) { return next_batch_.fetch_add(count); }
  uint64_t take_pass_numbers(uint64_t count) { return next_pass_.fetch_add(count); }
  // For the collector, which also keeps the FIFO and timed frames going while the program is idle.
  Status take_status();

 private:
  void signal_locked(FrameClock::Signal signal, uint64_t now_ns,
                     uint64_t window = FrameLog::no_window);
  void pick_frame(uint64_t now_ns);
  void poll_fifo();
  void publish();

  const Options& options_;
  CallLog& calls_;
  std::atomic<FrameClock::Stamping> stamping_{FrameClock::Stamping::none};
  std::atomic<uint64_t> plan_{0};
  std::atomic<bool> over_{false};
  std::atomic<bool> stopped_{false};
  std::atomic<bool> cut_short_{false};
  std::atomic<bool> output_failed_{false};
  std::atomic<uint64_t> next_batch_{1};
  std::atomic<uint64_t> next_pass_{1};

  os::Mutex mutex_;  // Guards what follows.
  FrameClock clock_;
  DetailPicker picker_;
  FrameLog log_;
  FrameKind kind_at_work_ = FrameKind::submit;
  ControlFifo fifo_;
  std::vector<uint64_t> slow_frames_;
  uint64_t start_ns_ = 0;
  uint64_t frame_began_ns_ = 0;
};

void log_failure(const std::exception& error);
void report_failure(FrameControl& frames, const std::exception& error);

// Runs `step`, which is ours alone. If it fails, measuring ends and the program goes on. Returns
// whether it ran to its end. The program's own exceptions pass through (see unwinding.cpp).
// `owner` is the session's FrameControl, or `whole_process` where none is at hand.
template <class Owner, class Step>
[[gnu::always_inline]] inline bool guarded(Owner& owner, Step&& step) {
  try {
    step();
    return true;
  } catch (const std::exception& error) {
    report_failure(owner, error);
    return false;
  }
}

}  // namespace drawmeter
