#include "measure/rows/hitch_filter.h"

#include <algorithm>
#include <limits>

namespace drawmeter {
namespace {

uint64_t minus(uint64_t frame, uint64_t frames) { return frame - std::min(frame, frames); }

}  // namespace

HitchFilter::HitchFilter(const Options& options, Sink& sink, Tally& tally, RowBudget& budget)
    : limit_ns_(static_cast<double>(options.hitch.value_or(std::chrono::hours(1)).count())),
      history_(options.history),
      sink_(sink),
      tally_(tally),
      budget_(budget) {}

void HitchFilter::add(const Row& row) {
  Frame& frame = frames_[row.frame];
  frame.rows.push_back(row);
  budget_.hold(1);
  double& busy_ns = frame.busy_ns[row.queue];
  busy_ns += static_cast<double>(row.busy) * row.tick_ns;
  frame.slow |= busy_ns > limit_ns_;
}

void HitchFilter::note(const Record& record) {
  if (const auto* slow = std::get_if<SlowFrame>(&record)) frames_[slow->frame].slow = true;
  if (const auto* round = std::get_if<RoundEnd>(&record)) settle(*round);
  sink_.note(record);
}

void HitchFilter::settle(const RoundEnd& round) {
  // A stuck queue must not hold back the others for ever. Its rows are judged alone when they come.
  constexpr uint64_t most_frames_awaited = 256;
  const uint64_t end = std::max(round.settled, minus(round.frame, most_frames_awaited));
  judge_before(end);
  pass_over_before(minus(end, history_));
  if (!round.complete) return;
  judge_before(std::numeric_limits<uint64_t>::max());
  pass_over_before(std::numeric_limits<uint64_t>::max());
}

void HitchFilter::judge_before(uint64_t end) {
  for (auto frame = frames_.begin(); frame != frames_.end() && frame->first < end;) {
    const auto judged = frame++;
    if (!judged->second.slow) continue;
    pass_over_before(minus(judged->first, history_));
    for (auto kept = frames_.begin(); kept != frame; kept = frames_.erase(kept)) {
      pass_on(kept->second);
    }
  }
}

void HitchFilter::pass_on(const Frame& frame) {
  for (const Row& row : frame.rows) sink_.add(row);
  budget_.give_back(frame.rows.size());
}

void HitchFilter::pass_over_before(uint64_t end) {
  for (auto frame = frames_.begin(); frame != frames_.end() && frame->first < end;
       frame = frames_.erase(frame)) {
    for (const Row& row : frame->second.rows) tally_.events_passed_over += row.events;
    budget_.give_back(frame->second.rows.size());
  }
}

}  // namespace drawmeter
