#include "report/read/timeline.h"

#include <algorithm>
#include <cmath>

namespace drawmeter::report {
namespace {

struct TickEvidence {
  double ns = 0;
  double ticks = 0;

  void add(double time_ns, uint64_t from, uint64_t to) {
    if (to <= from || time_ns <= 0) return;
    ns += time_ns;
    ticks += to - from;
  }
};

// The length of a tick on the queue of the first row. A row of several events may leave out gaps
// that its ticks include, so single events and the idle times between rows are better evidence.
double estimate_tick_ns(std::span<const Row> rows) {
  TickEvidence singles, gaps, all;
  const Row* previous = nullptr;
  for (const Row& row : rows) {
    if (row.queue != rows.front().queue || !row.has_ticks) continue;
    (row.events <= 1 ? singles : all).add(row.time_ns, row.start_ticks, row.end_ticks);
    if (previous) gaps.add(row.idle_ns, previous->end_ticks, row.start_ticks);
    previous = &row;
  }
  for (const TickEvidence& evidence : {singles, gaps, all}) {
    if (evidence.ticks > 0) return evidence.ns / evidence.ticks;
  }
  return 1;
}

}  // namespace

double Timeline::Queue::time_of(uint64_t ticks) const {
  return origin_ns + static_cast<int64_t>(ticks - origin_ticks) * tick_ns;
}

Timeline::Queue Timeline::start_queue(std::span<const Row> rows) {
  const Row& first = rows.front();
  const QueueInfo& info = infos_[first.queue];
  if (!origin_ticks_) origin_ticks_ = first.start_ticks;
  // With nothing to say otherwise, queues are taken to share a clock.
  Queue queue{.tick_ns = info.tick_ns > 0 ? info.tick_ns : estimate_tick_ns(rows),
              .origin_ticks = *origin_ticks_,
              .last_ticks = first.start_ticks};
  if (!info.clock_pairs.empty() && first.has_ticks) {
    queue.origin_ticks = first.start_ticks;
    tie_to_cpu_clock(queue, info);
  }
  return queue;
}

void Timeline::tie_to_cpu_clock(Queue& queue, const QueueInfo& info) {
  const auto lead = [&](const ClockPair& pair) {
    return pair.monotonic_ns - queue.time_of(pair.ticks);
  };
  double first_row_ns = lead(info.clock_pairs.front());
  if (!info.calibrated) {
    // No work starts before its submit, so the pair with the least delay is nearest the truth.
    for (const ClockPair& pair : info.clock_pairs) {
      first_row_ns = std::max(first_row_ns, lead(pair));
    }
  }
  if (!origin_monotonic_ns_) origin_monotonic_ns_ = first_row_ns;
  queue.origin_ns = first_row_ns - *origin_monotonic_ns_;
  if (!info.calibrated) return;

  // Pairs that are close together show only their jitter, and a clock that is far off its rate was
  // stopped or is simulated. To follow either would distort the rows' lengths.
  constexpr double min_step_ns = 1e8;
  constexpr double max_drift = 0.05;
  for (const ClockPair& pair : info.clock_pairs) {
    const double time = queue.time_of(pair.ticks);
    const double ahead = lead(pair) - *origin_monotonic_ns_;
    if (!queue.drift.empty()) {
      const auto [last_time, last_ahead] = *queue.drift.rbegin();
      const double step = time - last_time;
      if (step < min_step_ns || std::abs(ahead - last_ahead) > max_drift * step) continue;
    }
    queue.drift[time] = ahead;
  }
}

uint64_t Timeline::unwrap(uint64_t ticks, Queue& queue) const {
  constexpr uint64_t period = uint64_t{1} << 36;
  if (!ticks_wrap_) return ticks;
  if (queue.last_ticks < period && ticks + period / 2 < queue.last_ticks) queue.wraps += period;
  if (ticks < period && queue.last_ticks + period / 2 < ticks) queue.wraps -= period;
  queue.last_ticks = ticks;
  return ticks + queue.wraps;
}

void Timeline::place(Row& row, Queue& queue) {
  if (row.has_ticks) {
    row.start_ns = queue.time_of(unwrap(row.start_ticks, queue));
    row.end_ns = std::max(row.start_ns, queue.time_of(unwrap(row.end_ticks, queue)));
    rows_out_of_order_ += queue.last_end_ns && row.start_ns < queue.last_start_ns;
  } else {
    ++rows_without_ticks_;
    row.start_ns = queue.last_end_ns ? *queue.last_end_ns + row.idle_ns : 0;
    row.end_ns = row.start_ns + row.time_ns;
  }
  queue.last_start_ns = row.start_ns;
  queue.last_end_ns = row.end_ns;
}

void Timeline::place(std::span<Row> rows) {
  auto queue = queues_.end();
  for (size_t i = 0; i < rows.size(); ++i) {
    const uint32_t number = rows[i].queue;
    if (queue == queues_.end() || queue->first != number) queue = queues_.find(number);
    if (queue == queues_.end()) queue = queues_.emplace(number, start_queue(rows.subspan(i))).first;
    place(rows[i], queue->second);
  }
}

double Timeline::monotonic_ns(uint32_t queue, double ns) const {
  const std::map<double, double>& drift = queues_.at(queue).drift;
  const double undrifted = origin_monotonic_ns_.value_or(0) + ns;
  if (drift.empty()) return undrifted;
  const auto after = drift.lower_bound(ns);
  if (after == drift.begin()) return undrifted + after->second;
  const auto before = std::prev(after);
  if (after == drift.end()) return undrifted + before->second;
  const double part = (ns - before->first) / (after->first - before->first);
  return undrifted + std::lerp(before->second, after->second, part);
}

}  // namespace drawmeter::report
