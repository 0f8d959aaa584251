#include "measure/record/upload_loop.h"

#include <algorithm>
#include <utility>

namespace drawmeter {
namespace {

constexpr uint64_t longest_step_ns = 2000, longest_delay_ns = 100'000;
// A tick that falls in a run makes any pause in it look like the call's, so a run is brief.
constexpr uint64_t lead_in = 16, longest_run = 63, longest_run_ns = 8000;
constexpr uint64_t one_frame = 2;  // In a state.

}  // namespace

uint64_t UploadLoop::note_late(uint64_t end_ns) {
  interrupt();
  const uint64_t start_ns = std::min(last_end_ns_ + (skipped_ - 1) * step_ns_, end_ns);
  if (end_ns - start_ns > longest_delay_ns) last_long_ = last_timed_ + skipped_;
  return start_ns;
}

void UploadLoop::note_timed(const Place& place, uint64_t bytes, uint64_t start_ns, uint64_t end_ns,
                            uint64_t tick) {
  if (!is_at(place) || bytes > most_bytes) return begin_loop(place, end_ns);
  const uint64_t calls = skipped_ + 1, span_ns = end_ns - last_end_ns_;
  const bool is_long = end_ns - start_ns > longest_delay_ns;
  const bool hid_delay =
      skipped_ > 0 && start_ns - last_end_ns_ > longest_delay_ns && !has_ticked(tick);
  last_timed_ += calls;
  if (is_long) last_long_ = last_timed_;
  if ((hid_delay && place.state - std::exchange(delayed_in_, place.state) <= one_frame) ||
      (is_long && last_timed_ > lead_in && place.state < all_timed_until_)) {
    all_timed_until_ = place.state + 16 * one_frame;
  }
  const bool is_tight = span_ns <= calls * longest_step_ns;
  // A delay in one call is followed by a few more that are timed, and not by a whole lead-in.
  in_a_row_ = is_tight ? in_a_row_ + 1 : std::min(in_a_row_, lead_in / 2);
  tick_ = tick;
  last_end_ns_ = end_ns;
  skipped_ = run_ = 0;
  if (in_a_row_ < lead_in || place.state < all_timed_until_) return;
  if (place.state < timed_from_until_ && last_timed_ + longest_run >= timed_from_) return;
  step_ns_ = span_ns / calls;
  run_ = std::min(longest_run, longest_run_ns / (step_ns_ + 1));
  // Each frame times other calls of the loop.
  if (in_a_row_ == lead_in) run_ = place.state / one_frame % (run_ + 1);
  usual_ns_ = std::min(end_ns - start_ns, step_ns_);
}

// No timed call follows a loop's last run, to show a delay in it. So once a tick has shown one
// there, the ends of the next frames' loops are timed.
void UploadLoop::begin_loop(const Place& place, uint64_t end_ns) {
  if (last_long_ > lead_in && last_timed_ + skipped_ - last_long_ <= longest_run) {
    timed_from_ = last_long_ - last_long_ / 8;
    timed_from_until_ = place_.state + 4 * one_frame;
  }
  place_ = place;
  last_end_ns_ = end_ns;
  last_timed_ = 1;
  last_long_ = skipped_ = run_ = in_a_row_ = 0;
}

}  // namespace drawmeter
