#include "report/analysis/busy_time.h"

#include <algorithm>

namespace drawmeter::report {

double BusyTime::add(const Row& row, bool notes_gap) {
  // A queue's rows are written as soon as they have run, so those that overlap are close together.
  constexpr size_t max_stretches = 32768;
  if (!row.has_ticks) return row.time_ns;
  if (!first_queue_) first_queue_ = row.queue;
  has_several_queues_ |= row.queue != first_queue_;
  // A row of several batches does not say where its own gaps are.
  const Stretch work{row.start_ns, std::min(row.end_ns, row.start_ns + row.time_ns)};
  double own_ns = row.time_ns;
  if (stretches_.empty() || work.start_ns > stretches_.back().end_ns) {
    const bool is_long = row.start_ns - last_end_ns_ > shortest_gap_ns_;
    if (notes_gap && is_long && !stretches_.empty()) note_gap(row);
    stretches_.push_back(work);
  } else if (has_several_queues_ && work.start_ns < stretches_.back().end_ns) {
    own_ns = std::max(0.0, own_ns - add_overlapping(row, work));
  } else {
    stretches_.back().end_ns = std::max(stretches_.back().end_ns, work.end_ns);
  }
  if (stretches_.size() > max_stretches) stretches_.pop_front();
  if (row.end_ns >= last_end_ns_) {
    last_row_ = &row;
    last_end_ns_ = row.end_ns;
  }
  return own_ns;
}

// Returns the overlap.
double BusyTime::add_overlapping(const Row& row, Stretch work) {
  for (IdleGap& gap : gaps_) {
    if (row.end_ns <= gap.start_ns || row.start_ns >= gap.end_ns) continue;
    // The longer of its two ends is still a gap.
    if (row.start_ns - gap.start_ns > gap.end_ns - row.end_ns) {
      gap = {gap.start_ns, std::max(gap.start_ns, row.start_ns),
             row.frame,    gap.before,
             site_of(row), row.queue};
    } else {
      gap = {std::min(gap.end_ns, row.end_ns),
             gap.end_ns,
             gap.frame,
             site_of(row),
             gap.after,
             row.queue};
    }
    shortest_gap_ns_ = 0;
  }
  const auto first = std::ranges::lower_bound(stretches_, work.start_ns, {}, &Stretch::end_ns);
  auto last = first;
  Stretch joined = work;
  double overlap_ns = 0;
  for (; last != stretches_.end() && last->start_ns <= work.end_ns; ++last) {
    overlap_ns += std::min(last->end_ns, work.end_ns) - std::max(last->start_ns, work.start_ns);
    joined = {std::min(joined.start_ns, last->start_ns), std::max(joined.end_ns, last->end_ns)};
  }
  stretches_.insert(stretches_.erase(first, last), joined);
  return overlap_ns;
}

void BusyTime::note_gap(const Row& row) {
  // More than are shown, since a row of another queue may yet fill one.
  constexpr size_t max_gaps = 32;
  let_go_of_rows();
  gaps_.push_back({last_end_ns_, row.start_ns, row.frame, last_site_, site_of(row), row.queue});
  if (gaps_.size() <= max_gaps) return;
  const auto shortest = std::ranges::min_element(gaps_, {}, &IdleGap::ns);
  shortest_gap_ns_ = shortest->ns();
  gaps_.erase(shortest);
}

void BusyTime::let_go_of_rows() {
  if (last_row_) last_site_ = site_of(*last_row_);
  last_row_ = nullptr;
}

}  // namespace drawmeter::report
