#include "report/analysis/groups.h"

#include <xxhash.h>

#include <algorithm>

namespace drawmeter::report {

GroupId GroupTable::find_or_add(Group group) {
  const auto [found, is_new] =
      ids_.try_emplace(XXH3_64bits(group.key.data(), group.key.size()), groups_.size());
  if (is_new) {
    group.first_seen = found->second;
    groups_.push_back(std::move(group));
    progress_.emplace_back();
  }
  return found->second;
}

void GroupTable::enter_frame(uint64_t frame) {
  constexpr size_t min_frames = 16;
  frame_ = frame;
  while (sample_.size() > max_frames ||
         (entry_count_ > max_entries && sample_.size() > min_frames)) {
    const auto last = std::prev(sample_.end());
    entry_count_ -= last->second.entries.size();
    highest_rank_ = last->first - 1;
    sample_.erase(last);
  }
  const uint64_t rank = sampling_rank(frame);
  entries_ = nullptr;
  if (rank > highest_rank_ || !sampled_range_.holds(frame)) return;
  entries_ = &sample_.try_emplace(rank, SampledFrame{frame}).first->second.entries;
}

void GroupTable::sample(GroupId id, uint64_t frame, double ns, uint64_t events, Flags flags) {
  Group& group = groups_[id];
  Progress& progress = progress_[id];
  if (group.frames == 0) progress.first_frame = group.worst_frame = frame;
  if (group.frames == 0 || progress.frame != frame) {
    ++group.frames;
    progress.frame = frame;
    progress.frame_ns = 0;
  }
  progress.frame_ns += ns;
  if (progress.frame_ns > group.worst_ns) {
    group.worst_ns = progress.frame_ns;
    group.worst_frame = frame;
  }

  if (frame_ != frame) enter_frame(frame);
  if (!entries_) return;
  if (progress.slot >= entries_->size() || (*entries_)[progress.slot].group != id) {
    progress.slot = entries_->size();
    entries_->push_back({.group = id});
    ++entry_count_;
  }
  Entry& entry = (*entries_)[progress.slot];
  entry.ns += ns;
  entry.events += events;
  entry.flags |= flags;
}

void GroupTable::note_call(GroupId id, const Row& row) {
  constexpr size_t max_calls = 4096;
  if (row.events != 1 || groups_[id].site->shaders.empty()) return;
  Calls& calls = calls_[id];
  ++calls.count;
  if (calls.sample.size() < max_calls) return calls.sample.push_back(row.time_ns);
  const uint64_t place = sampling_rank(calls.count) % calls.count;
  if (place < max_calls) calls.sample[place] = row.time_ns;
}

// Each group's own median would add up to no frame at all. So every table takes its means over the
// same frames: those of the middle half by GPU time that are close to the median.
void GroupTable::sum_typical_frames(const TypicalFrame& typical) {
  std::vector<std::pair<double, const SampledFrame*>> frames;
  std::vector<size_t> appearances(groups_.size());
  for (const auto& [rank, sampled] : sample_) {
    const auto frame = std::ranges::lower_bound(typical.frames, sampled.number, {}, &Frame::number);
    if (frame == typical.frames.end() || frame->number != sampled.number) continue;
    frames.emplace_back(frame->gpu_ns, &sampled);
    for (const Entry& entry : sampled.entries) ++appearances[entry.group];
  }
  std::ranges::stable_sort(frames, {}, &decltype(frames)::value_type::first);
  const size_t count = frames.size();
  double chosen = 0, all_ns = 0, rare_ns = 0;
  const auto is_rare = [&](GroupId id) {
    return count >= 4 && appearances[id] <= std::max<size_t>(1, count / 20);
  };
  for (size_t i = count / 4; i < count - count / 4; ++i) {
    const bool is_middle = i == count / 2 || i == (count - 1) / 2;
    if (!is_middle && std::abs(frames[i].first - typical.gpu_ns) > 0.1 * typical.gpu_ns) continue;
    ++chosen;
    for (const Entry& entry : frames[i].second->entries) {
      Group& group = groups_[entry.group];
      group.is_typical = true;
      group.frame_ns += entry.ns;
      group.frame_events += entry.events;
      group.frame_flags |= entry.flags;
      all_ns += entry.ns;
      if (is_rare(entry.group)) rare_ns += entry.ns;
    }
  }
  // Where rare groups are a real part of every frame, they are what is typical.
  const bool drops_rare = rare_ns <= 0.02 * all_ns;
  for (GroupId id = 0; id < groups_.size(); ++id) {
    Group& group = groups_[id];
    if (drops_rare && is_rare(id)) group.is_typical = false;
    group.frame_ns = group.is_typical ? group.frame_ns : 0;
    group.unscaled_ns = group.frame_ns / std::max(chosen, 1.0);
    group.frame_events = group.is_typical ? group.frame_events / chosen : 0;
    const bool is_only_here = progress_[id].first_frame >= typical.frames.front().number &&
                              progress_[id].frame <= typical.frames.back().number;
    group.one_off = !group.is_typical && (group.frames < 5 || appearances[id] > 0 || is_only_here ||
                                          progress_[id].frame < typical.first_after_warm_up);
  }
}

void GroupTable::find_usual_times(uint64_t first_frame) {
  std::map<uint64_t, const SampledFrame*> steady;
  for (const auto& [rank, frame] : sample_) {
    if (frame.number >= first_frame) steady[frame.number] = &frame;
  }
  std::vector<std::vector<std::pair<size_t, double>>> appearances(groups_.size());
  size_t index = 0;
  for (const auto& [number, frame] : steady) {
    for (const Entry& entry : frame->entries)
      appearances[entry.group].emplace_back(index, entry.ns);
    ++index;
  }
  for (GroupId id = 0; id < groups_.size(); ++id) {
    std::vector<double> ns(appearances[id].empty() ? 0 : steady.size());
    for (const auto& [frame, part_ns] : appearances[id]) ns[frame] += part_ns;
    if (ns.empty()) continue;
    groups_[id].usual_ns = estimate(ns, typical);
    groups_[id].mean_ns = estimate(ns, mean_of);
  }
}

std::vector<Group> GroupTable::finish(const TypicalFrame& typical) && {
  ids_ = {};
  if (typical.for_comparison) find_usual_times(typical.first_after_warm_up);
  if (!typical.is_mean) sum_typical_frames(typical);
  if (observer_) observer_->take_sample(dimension_, std::move(sample_));
  double sum_ns = 0;
  for (Group& group : groups_) {
    if (typical.is_mean) {
      group.is_typical = true;
      group.frame_ns = group.total.ns;
      group.frame_events = static_cast<double>(group.total.events) / typical.frames.size();
      group.frame_flags = group.total.flags;
    }
    sum_ns += group.frame_ns;
  }
  // This also shares out the time in which queues overlap.
  for (Group& group : groups_) {
    group.share = sum_ns > 0 ? group.frame_ns / sum_ns : 0;
    group.frame_ns = group.share * typical.gpu_ns;
  }
  for (auto& [id, calls] : calls_) {
    if (calls.count == groups_[id].total.events)
      groups_[id].call_p95_ns = percentiles_of(std::move(calls.sample)).p95;
  }
  std::erase_if(groups_, [](const Group& group) { return group.total.rows == 0; });
  std::sort(groups_.begin(), groups_.end(), [](const Group& a, const Group& b) {
    return a.total.ns != b.total.ns ? a.total.ns > b.total.ns : a.first_seen < b.first_seen;
  });
  return std::move(groups_);
}

}  // namespace drawmeter::report
