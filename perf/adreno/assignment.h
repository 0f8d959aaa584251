// Which hardware counter counts what.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "perf/adreno/groups.h"

namespace drawmeter::perf::adreno {

// How many counters of each group are free for us.
using Room = std::map<const Group*, uint32_t>;

// All but the kernel's own.
Room whole_room(Generation generation);

// One counter, and what it counts.
struct Slot {
  Countable countable;
  uint32_t index;

  uint32_t select_register() const { return countable.group->select + index; }
  uint32_t low_register() const { return countable.group->low + 2 * index; }
};

class Assignment {
 public:
  explicit Assignment(Room room) : room_(std::move(room)) {}

  // Gives a counter to each of `wanted` that has none yet. If a group has too few, it returns that
  // group and changes nothing.
  const Group* add(std::span<const Countable> wanted);

  // Group by group, which is the order of the raw values.
  std::vector<Slot> slots() const;

 private:
  Room room_;
  std::map<const Group*, std::vector<uint32_t>> selectors_;
};

}  // namespace drawmeter::perf::adreno
