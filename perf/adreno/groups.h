// The hardware blocks that have counters.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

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
  std::string_view block() const { return name.substr(is_binning() ? 3 : 0); }
  // msm does not offer it, and a command buffer cannot select its countables.
  bool needs_kgsl() const { return select == 0; }
};

struct Countable {
  const Group* group;
  uint32_t selector;

  bool operator==(const Countable&) const = default;
};

// An a8xx has an a7xx's groups, with as many counters or more, but at other registers.
std::span<const Group> groups_of(Generation generation);

// Whether it counts the core's cycles, with work or without.
bool is_core_clock(Generation generation, Countable countable);

}  // namespace drawmeter::perf::adreno
