#include "measure/record/frame_clock.h"

#include <algorithm>

namespace drawmeter {
namespace {

// Programs record one-time command buffers ahead of the frame that runs them, so stamping begins
// this many frames before a window that is known in advance,
constexpr uint64_t stamping_lead = 16;
// and a window that is asked for opens this many frames later.
constexpr uint64_t opening_delay = 2;

}  // namespace

FrameClock::FrameClock(const Options& options) : options_(options) {
  if (!options.control.empty() && !options.start) return;
  window_.first = options.start.value_or(0);
  if (options.count) window_.end = window_.first + *options.count;
}

FrameClock::Stamping FrameClock::stamping() const {
  const bool to_come = window_.first != never && frame_ < window_.end;
  if (next_window_ || (to_come && frame_ + stamping_lead >= window_.first)) return Stamping::all;
  return to_come || !options_.control.empty() ? Stamping::reusable : Stamping::none;
}

uint64_t FrameClock::merge_until() const {
  if (options_.mode != Mode::frame || !capturing()) return frame_ + 1;
  const uint64_t left = options_.interval - (frame_ - window_.first) % options_.interval;
  return std::min(frame_ + left, window_.end);
}

void FrameClock::note_work(uint64_t now_ns) {
  if (!first_work_ns_) first_work_ns_ = now_ns;
}

bool FrameClock::ends_frame(Signal signal, uint64_t now_ns) {
  presents_ |= signal == Signal::present;
  marks_ |= signal == Signal::mark;
  const bool submitted_work = signal == Signal::submit && first_work_ns_;
  // A program that marks its frames may present too; that is the same boundary.
  const bool shown = signal == (marks_ ? Signal::mark : Signal::present);
  switch (options_.boundary) {
    case Boundary::automatic:
      return shown || (submitted_work && windows_ == 0 && !presents_ && !marks_);
    case Boundary::present:
      return shown;
    case Boundary::submit:
      return submitted_work;
    case Boundary::time:
      return signal == Signal::time && first_work_ns_ &&
             now_ns >= *first_work_ns_ + static_cast<uint64_t>(options_.frame_length.count());
  }
  return false;
}

FrameKind FrameClock::kind() const {
  if (options_.boundary == Boundary::time) return FrameKind::time;
  if (options_.boundary == Boundary::submit) return FrameKind::submit;
  if (marks_) return FrameKind::marked;
  const bool awaits_present = options_.boundary == Boundary::present || windows_ > 0 || presents_;
  return awaits_present ? FrameKind::present : FrameKind::submit;
}

void FrameClock::next_frame() {
  ++frame_;
  first_work_ns_.reset();
  if (next_window_ && next_window_->first <= frame_) {
    window_ = *next_window_;
    next_window_.reset();
  }
}

void FrameClock::command(int64_t frames) {
  // The frame under way stays whole, captured or not.
  window_.end = std::min(window_.end, frame_ + 1);
  const bool ready = capturing();
  if (!ready) window_ = {};
  uint64_t first = frame_ + (ready ? 1 : opening_delay);
  // A stream of commands must not put the window off for ever.
  if (next_window_) first = std::min(first, next_window_->first);
  next_window_.reset();
  if (frames == 0) return;
  next_window_ = {first, frames < 0 ? never : first + static_cast<uint64_t>(frames)};
}

}  // namespace drawmeter
