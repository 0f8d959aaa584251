// Which hardware counter counts what.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "perf/adreno/groups.h"

namespace drawmeter::perf::adreno {

// How many counters of each group are free for us.
using FreeCounters = std::map<const Group*, uint32_t>;

// All but the kernel's own, of the groups that this kernel offers.
FreeCounters unreserved_counters(Generation generation, bool on_kgsl = false);

// One counter, and what it counts.
struct Slot {
  Countable countable;
  uint32_t index;

  uint32_t select_register() const { return countable.group->select + index; }
  uint32_t low_register() const { return countable.group->low + 2 * index; }
};

// The selectors that each group's counters count.
using Assignment = std::map<const Group*, std::vector<uint32_t>>;

// Gives a counter to each of `wanted` that has none yet. If a group has too few, it returns that
// group and changes nothing.
const Group* assign(Assignment& assignment, std::span<const Countable> wanted,
                    const FreeCounters& free);

// Group by group, which is the order of the raw values.
std::vector<Slot> slots_of(const Assignment& assignment);

}  // namespace drawmeter::perf::adreno
