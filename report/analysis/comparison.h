// What changed between two sets of captures, and whether noise could explain it.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/analysis/analysis.h"

namespace drawmeter::report {

// Of a time per frame.
struct Change {
  double base_ns = 0;
  double new_ns = 0;
  double margin_ns = INFINITY;  // Half the 95% interval of the difference; infinite if unknown.

  double difference_ns() const { return new_ns - base_ns; }
  // Times are printed to the nanosecond, so less than that is rounding.
  bool is_beyond_noise() const { return std::abs(difference_ns()) > std::max(margin_ns, 0.5); }
  double percent_of_base(double ns) const { return ns == 0 ? 0 : 100 * ns / base_ns; }
  double percent() const { return percent_of_base(difference_ns()); }
};

// Each side has an estimate from each of its runs.
Change change_between(std::span<const Estimate> base, std::span<const Estimate> changed);

// The same for runs of which the Nth of each side met the same machine, whose speed then cancels.
Change change_in_pairs(std::span<const Estimate> base, std::span<const Estimate> changed);

struct GroupChange {
  const Group* base = nullptr;     // Null if it appeared.
  const Group* changed = nullptr;  // Null if it vanished.
  std::string_view matched_by;
  Change change;

  const Group& latest() const { return changed ? *changed : *base; }
  bool has_new_key() const { return base && changed && base->key != changed->key; }
};

inline const std::vector<Dimension> compared_dimensions = {Dimension::pass, Dimension::label,
                                                           Dimension::shader};

struct Side {
  std::string name;
  std::vector<Analysis> captures;  // Each has frames, and the `compared_dimensions`.
};

// Refers to the two sides.
struct Comparison {
  const Side& base;
  const Side& changed;
  bool is_paired = false;
  Change gpu;
  std::optional<Change> period;
  // For each of `compared_dimensions`, the largest difference first.
  std::vector<std::vector<GroupChange>> groups;
  std::vector<std::string> warnings;

  // Whether the GPU time per frame rose by more than `percent`, and by more than noise.
  bool exceeds(double percent) const;
};

Comparison compare(const Side& base, const Side& changed);

}  // namespace drawmeter::report
