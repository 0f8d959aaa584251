// The hardware blocks that have counters, and the events that those can count.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "perf/adreno/chips.h"

namespace drawmeter::perf::adreno {

// Registers are numbered in 32-bit words.
struct Group {
  std::string_view name;  // As msm names it.
  uint32_t counters;
  uint32_t reserved;  // So many, from counter 0, are the kernel's own.
  uint32_t select;    // Counter i counts the selector that is written to select + i,
  uint32_t low;       // and its 64 bits are at low + 2i.
  uint32_t kgsl_id;

  // An a7xx has a second pipe for binning, with groups of its own that take the same selectors.
  bool is_binning() const { return name.starts_with("BV_"); }
};

struct Countable {
  const Group* group;
  uint32_t selector;

  // It counts whether there is work or not.
  bool is_core_clock() const { return selector == 0 && group->name.ends_with("CP"); }
  bool operator==(const Countable&) const = default;
};

struct NamedCountable {
  std::string name;  // As in "PERF_SP_BUSY_CYCLES" and "PERF_BV_SP_BUSY_CYCLES".
  Countable countable;
};

std::span<const Group> groups_of(Generation generation);
std::vector<NamedCountable> countables_of(Generation generation);

// `name` is one of the above, or a group and any selector, as in "PERF_SP_45". It may lack "PERF_".
std::optional<NamedCountable> find_countable(Generation generation, std::string_view name);

// The same event in the binning pipe, if there is one.
std::optional<Countable> binning_twin(Generation generation, Countable countable);

}  // namespace drawmeter::perf::adreno
