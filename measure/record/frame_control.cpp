#include "measure/record/frame_control.h"

#include <utility>

#include "base/os/log.h"

namespace drawmeter {

Result<void> FrameControl::start() {
  const std::lock_guard lock(mutex_);
  kind_at_work_ = clock_.kind();
  start_ns_ = os::now_ns();
  calls_.start(start_ns_);
  pick_frame(start_ns_);
  publish();
  return options_.control.empty() ? Result<void>() : fifo_.open(options_.control);
}

bool FrameControl::stop(bool cut_short) {
  const bool is_first = !stopped_.exchange(true);
  if (is_first) cut_short_ = cut_short;
  over_ = true;
  calls_.stop();
  stamping_ = FrameClock::Stamping::none;
  return is_first;
}

std::pair<uint64_t, bool> FrameControl::current() {
  const std::lock_guard lock(mutex_);
  return {clock_.frame(), clock_.capturing()};
}

void FrameControl::signal(FrameClock::Signal signal, uint64_t window) {
  if (is_over()) return;
  const std::lock_guard lock(mutex_);
  log_.note_present(window);
  signal_locked(signal, os::now_ns(), window);
}

void FrameControl::signal_locked(FrameClock::Signal signal, uint64_t now_ns, uint64_t window) {
  if (!clock_.ends_frame(signal, now_ns)) return;
  poll_fifo();
  // Frame 0 has no boundary at its start, and holds the program's loading.
  const std::chrono::nanoseconds length(now_ns - std::exchange(frame_began_ns_, now_ns));
  if (options_.hitch && clock_.capturing() && clock_.frame() > 0 && length > options_.hitch) {
    slow_frames_.push_back(clock_.frame());
  }
  if (clock_.capturing()) log_.add(clock_.frame(), clock_.kind(), window);
  const uint64_t frame = clock_.frame();
  const bool captured = clock_.capturing();
  clock_.next_frame();
  pick_frame(now_ns);
  if (captured || clock_.capturing()) {
    calls_.end_frame(frame, captured, /*at_return=*/signal != FrameClock::Signal::time);
  }
  publish();
}

void FrameControl::pick_frame(uint64_t now_ns) {
  if (clock_.capturing()) {
    picker_.enter(clock_.frame(), clock_.opens_window(), clock_.window_end(), now_ns);
  }
}

void FrameControl::add_window(int windows) {
  const std::lock_guard lock(mutex_);
  clock_.add_windows(windows);
}

void FrameControl::set_vsync(uint64_t window, bool vsync, bool is_default) {
  if (is_over()) return;
  const std::lock_guard lock(mutex_);
  log_.set_vsync(window, vsync, is_default);
}

FrameControl::Frame FrameControl::for_submission() {
  if (is_over()) return {};
  const std::lock_guard lock(mutex_);
  const uint64_t now = os::now_ns();
  signal_locked(FrameClock::Signal::time, now);
  return {clock_.frame(),
          {clock_.merge_until(), !picker_.is_detailed(clock_.frame())},
          now,
          clock_.capturing() && !options_.cpu,
          output_failed_};
}

void FrameControl::note_work(const Frame& frame) {
  const std::lock_guard lock(mutex_);
  clock_.note_work(frame.now_ns);
  if (frame.planned_in < frame.number) picker_.note_lead(frame.number - frame.planned_in);
  // The window may be gone by the time that the sidecar is last written.
  kind_at_work_ = clock_.kind();
}

FrameControl::Status FrameControl::take_status() {
  const std::lock_guard lock(mutex_);
  poll_fifo();
  signal_locked(FrameClock::Signal::time, os::now_ns());
  publish();
  return {clock_.frame(),
          clock_.capturing(),
          is_over(),
          std::exchange(slow_frames_, {}),
          log_.take_windows(),
          log_.commonest_kind().value_or(kind_at_work_),
          {start_ns_, log_.vsync()}};
}

void FrameControl::poll_fifo() {
  if (const std::optional<int64_t> command = fifo_.poll()) clock_.command(*command);
}

void FrameControl::publish() {
  const FrameClock::Stamping stamping = stopped_ ? FrameClock::Stamping::none : clock_.stamping();
  over_ = stamping == FrameClock::Stamping::none;
  stamping_ = options_.cpu || output_failed_ ? FrameClock::Stamping::none : stamping;
  plan_ = 2 * clock_.frame() + (clock_.capturing() && !picker_.may_be_detailed(clock_.frame()));
  calls_.set_frame(clock_.frame(), clock_.capturing(), over_);
}

void log_failure(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error)) {
    log_line("out of memory; try a coarser mode or a lower buffer_size (measuring is off)");
  } else {
    log_line("internal error: ", error.what(), "; please report it (measuring is off)");
  }
}

void report_failure(FrameControl& frames, const std::exception& error) {
  if (frames.stop(/*cut_short=*/true)) log_failure(error);
}

}  // namespace drawmeter
