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
    slots_.push_back(0);
  }
  return found->second;
}

void GroupTable::enter_frame(uint64_t frame) {
  constexpr size_t max_frames = 2000, min_frames = 16, max_entries = 500'000;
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
  if (rank > highest_rank_) return;
  entries_ = &sample_.try_emplace(rank, SampledFrame{frame}).first->second.entries;
}

void GroupTable::sample(GroupId id, uint64_t frame, double ns, uint64_t events) {
  if (frame_ != frame) enter_frame(frame);
  if (!entries_) return;
  uint32_t& slot = slots_[id];
  if (slot >= entries_->size() || (*entries_)[slot].group != id) {
    slot = entries_->size();
    entries_->push_back({.group = id});
    ++entry_count_;
  }
  (*entries_)[slot].ns += ns;
  (*entries_)[slot].events += events;
}

void GroupTable::find_typical_figures(uint64_t first_steady_frame) {
  std::map<uint64_t, const SampledFrame*> steady;
  for (const auto& [rank, frame] : sample_) {
    if (frame.number >= first_steady_frame) steady[frame.number] = &frame;
  }
  std::vector<std::vector<std::pair<size_t, const Entry*>>> appearances(groups_.size());
  size_t index = 0;
  for (const auto& [number, frame] : steady) {
    for (const Entry& entry : frame->entries) appearances[entry.group].emplace_back(index, &entry);
    ++index;
  }
  double sum_ns = 0;
  for (GroupId id = 0; id < groups_.size(); ++id) {
    if (appearances[id].empty()) continue;
    std::vector<double> ns(steady.size()), events(steady.size());
    for (const auto& [frame, entry] : appearances[id]) {
      ns[frame] += entry->ns;
      events[frame] += entry->events;
    }
    groups_[id].frame_ns = estimate_typical(ns);
    groups_[id].frame_events = typical(events);
    sum_ns += groups_[id].frame_ns.value;
  }
  for (Group& group : groups_) group.share = sum_ns > 0 ? group.frame_ns.value / sum_ns : 0;
}

std::vector<Group> GroupTable::finish(uint64_t first_steady_frame) && {
  ids_ = {};
  find_typical_figures(first_steady_frame);
  std::erase_if(groups_, [](const Group& group) { return group.total.rows == 0; });
  std::sort(groups_.begin(), groups_.end(), [](const Group& a, const Group& b) {
    return a.total.ns != b.total.ns ? a.total.ns > b.total.ns : a.first_seen < b.first_seen;
  });
  return std::move(groups_);
}

}  // namespace drawmeter::report
