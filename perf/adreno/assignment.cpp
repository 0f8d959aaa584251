#include "perf/adreno/assignment.h"

#include <algorithm>

namespace drawmeter::perf::adreno {

FreeCounters unreserved_counters(Generation generation, bool on_kgsl) {
  FreeCounters free;
  for (const Group& group : groups_of(generation)) {
    if (on_kgsl || !group.needs_kgsl()) free[&group] = group.counters - group.reserved;
  }
  return free;
}

const Group* assign(Assignment& assignment, std::span<const Countable> wanted,
                    const FreeCounters& free) {
  Assignment grown = assignment;
  for (const Countable& countable : wanted) {
    std::vector<uint32_t>& taken = grown[countable.group];
    if (std::find(taken.begin(), taken.end(), countable.selector) != taken.end()) continue;
    const uint32_t limit = free.contains(countable.group) ? free.at(countable.group) : 0;
    if (taken.size() == limit) return countable.group;
    taken.push_back(countable.selector);
  }
  assignment = std::move(grown);
  return nullptr;
}

std::vector<Slot> slots_of(const Assignment& assignment) {
  std::vector<Slot> slots;
  for (const auto& [group, selectors] : assignment) {
    uint32_t index = group->reserved;
    for (const uint32_t selector : selectors) slots.push_back({{group, selector}, index++});
  }
  return slots;
}

}  // namespace drawmeter::perf::adreno
