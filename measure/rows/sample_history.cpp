#include "measure/rows/sample_history.h"

#include <algorithm>

#include "perf/wide.h"

namespace drawmeter {
namespace {

// To the nearest, and exactly `amount` for the whole.
uint64_t part_of(uint64_t amount, uint64_t part, uint64_t whole) {
  if (part >= whole) return amount;
  return amount == 0 ? 0 : static_cast<uint64_t>((perf::Wide{amount} * part + whole / 2) / whole);
}

}  // namespace

void SampleHistory::add(const perf::Sample& sample, uint64_t now_ns) {
  constexpr size_t most_bytes = 64 << 20;
  const size_t width = follows_time_.size();
  const bool lost = sample.lost || sample.raws.size() != width;
  if (entries_.size() * (sizeof(Entry) + width * sizeof(uint64_t)) >= most_bytes) drop_oldest();
  if (sample.ahead != epochs_.back().ahead) {
    epochs_.back().span.end = sample.end;
    epochs_.push_back({{sample.start, UINT64_MAX}, sample.ahead, sample.end});
  }
  entries_.push_back(
      {{sample.start, sample.end}, now_ns, 0, sample.context, lost, sample.interrupted});
  for (size_t i = 0; i < width; ++i) raws_.push_back(lost ? 0 : sample.raws[i]);
}

void SampleHistory::forget(uint64_t ticks, uint64_t cpu_ns) {
  while (entries_.size() > 1 && entries_.front().span.end <= ticks &&
         entries_.front().came_ns < cpu_ns) {
    drop_oldest();
  }
}

void SampleHistory::drop_oldest() {
  if (epochs_.front().span.end <= entries_.front().span.start) epochs_.pop_front();
  entries_.pop_front();
  raws_.erase(raws_.begin(), raws_.begin() + follows_time_.size());
}

std::optional<uint64_t> SampleHistory::ticks_near(uint64_t cpu_ns) const {
  if (entries_.empty()) return std::nullopt;
  return std::partition_point(entries_.begin(), entries_.end() - 1,
                              [&](const Entry& entry) { return entry.came_ns < cpu_ns; })
      ->span.end;
}

uint64_t SampleHistory::place(const StampPlacer& placer, uint64_t stamp, uint64_t near) const {
  const auto distance = [&](uint64_t ticks) {
    return std::max(ticks, near) - std::min(ticks, near);
  };
  std::optional<uint64_t> nearest;
  for (const Epoch& epoch : epochs_) {
    const uint64_t hint = std::max(near, epoch.first_reading) - epoch.ahead;
    const uint64_t ticks = placer.place(stamp, hint) + epoch.ahead;
    const bool is_inside = ticks >= epoch.span.start && ticks <= epoch.span.end;
    if (is_inside && (!nearest || distance(ticks) < distance(*nearest))) nearest = ticks;
  }
  // No sample is that early, so the row gets none.
  return nearest.value_or(0);
}

std::optional<uint64_t> SampleHistory::end_of_samples(TickSpan span) const {
  const auto last = std::partition_point(entries_.begin(), entries_.end(), [&](const Entry& entry) {
    return entry.span.end < span.end;
  });
  return last == entries_.end() ? std::nullopt : std::optional(last->span.end);
}

// Calls `visit` with the index of each sample that holds the row's work, and what they share.
template <class Visit>
Flags SampleHistory::visit_own(TickSpan row, const Visit& visit) {
  const auto first = std::partition_point(entries_.begin(), entries_.end(),
                                          [&](const Entry& e) { return e.span.end <= row.start; });
  const auto last = std::partition_point(first, entries_.end(),
                                         [&](const Entry& e) { return e.span.start < row.end; });
  const bool covered = !entries_.empty() && entries_.front().span.start <= row.start &&
                       entries_.back().span.end >= row.end;
  bool whole = covered, interrupted = false;
  for (auto entry = first; entry != last; ++entry) {
    whole = whole && !entry->lost;
    interrupted = interrupted || entry->interrupted;
    // Nobody tells us our context's number, but ours is the one that wrote the row's stamps.
    if (entry->context != first->context && entry->context != (last - 1)->context) continue;
    const TickSpan shared{std::max(row.start, entry->span.start),
                          std::min(row.end, entry->span.end)};
    if (shared.start < shared.end) visit(entry - entries_.begin(), shared);
  }
  if (!whole) return flag::disjoint;
  return interrupted ? flag::sampled | flag::disjoint : flag::sampled;
}

void SampleHistory::claim(TickSpan row) {
  visit_own(row, [&](size_t index, TickSpan shared) {
    entries_[index].claimed += shared.end - shared.start;
  });
}

Flags SampleHistory::take(TickSpan row, std::span<perf::Value> raws) {
  const size_t width = follows_time_.size();
  sums_.assign(width, 0);
  const Flags flags = visit_own(row, [&](size_t index, TickSpan shared) {
    Entry& entry = entries_[index];
    const uint64_t ticks = shared.end - shared.start;
    const auto by = [&](uint64_t amount, uint64_t moment) {
      return part_of(amount, moment - entry.span.start, entry.span.end - entry.span.start);
    };
    auto raw = raws_.begin() + index * width;
    for (size_t i = 0; i < width; ++i, ++raw) {
      if (follows_time_[i]) {
        sums_[i] += by(*raw, shared.end) - by(*raw, shared.start);
      } else {
        const uint64_t share = part_of(*raw, ticks, entry.claimed);
        sums_[i] += share;
        *raw -= share;
      }
    }
    entry.claimed -= std::min(ticks, entry.claimed);
  });
  if (flags & flag::sampled) {
    std::transform(sums_.begin(), sums_.end(), raws.begin(), perf::Value::integer);
  }
  return flags;
}

}  // namespace drawmeter
