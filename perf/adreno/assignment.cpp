#include "perf/adreno/assignment.h"

#include <algorithm>

namespace drawmeter::perf::adreno {

Room whole_room(Generation generation) {
  Room room;
  for (const Group& group : groups_of(generation)) room[&group] = group.counters - group.reserved;
  return room;
}

const Group* Assignment::add(std::span<const Countable> wanted) {
  auto grown = selectors_;
  for (const Countable& countable : wanted) {
    std::vector<uint32_t>& taken = grown[countable.group];
    if (std::find(taken.begin(), taken.end(), countable.selector) != taken.end()) continue;
    if (taken.size() == room_[countable.group]) return countable.group;
    taken.push_back(countable.selector);
  }
  selectors_ = std::move(grown);
  return nullptr;
}

std::vector<Slot> Assignment::slots() const {
  std::vector<Slot> slots;
  for (const auto& [group, selectors] : selectors_) {
    uint32_t index = group->reserved;
    for (const uint32_t selector : selectors) slots.push_back({{group, selector}, index++});
  }
  return slots;
}

}  // namespace drawmeter::perf::adreno
