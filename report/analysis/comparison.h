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

struct Change {
  double base_ns = 0;
  double new_ns = 0;
  double margin_ns = INFINITY;  // Half the 95% interval of the difference; infinite if unknown.
  unsigned freedom = 0;

  static constexpr double rounding = 1e-9;  // Of a percentage.

  double difference_ns() const { return new_ns - base_ns; }
  // Times are printed to the nanosecond, so less than that is rounding.
  bool is_beyond_noise() const { return std::abs(difference_ns()) > std::max(margin_ns, 0.5); }
  double percent_of_base(double ns) const { return ns == 0 ? 0 : 100 * ns / base_ns; }
  double percent() const { return percent_of_base(difference_ns()); }
  // The ends of the interval. No time can fall by more than all of it.
  double low_percent() const {
    return std::max(-100.0, percent_of_base(difference_ns() - margin_ns));
  }
  double high_percent() const { return percent_of_base(difference_ns() + margin_ns); }
  // Whether it rose by more than `limit` percent, and by more than noise.
  bool exceeds(double limit) const { return is_beyond_noise() && percent() > limit + rounding; }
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
  std::vector<std::map<uint64_t, double>> matched;  // With --match, each capture's MatchedTime.
};

// Of each frame past the warm-up, in all of a side's captures.
std::vector<double> gpu_times_of(const Side& side);
std::vector<double> periods_of(const Side& side);

enum class Judge : uint8_t { median, mean, total, p95, p99 };
inline constexpr std::array<std::string_view, 5> judge_names = {"median", "mean", "total", "p95",
                                                                "p99"};
inline std::string_view name_of(Judge judge) { return judge_names[static_cast<size_t>(judge)]; }

// Refers to the two sides.
struct Comparison {
  const Side& base;
  const Side& changed;
  bool is_paired = false;
  bool frameless = false;
  std::string match;
  // Of the GPU time. The total is of all frames; the others are per frame, past the warm-up.
  std::array<Change, judge_names.size()> changes;
  Judge judge = Judge::median;
  bool judge_was_given = false;
  std::string_view why_that_judge;  // If it was not given.
  std::optional<Change> period;
  // The mean time per frame on all threads, by kind of call. Empty unless every capture has it.
  std::vector<std::pair<std::string_view, Change>> cpu;
  // For each of `compared_dimensions`, the largest difference first.
  std::vector<std::vector<GroupChange>> groups;
  std::vector<std::string> warnings;

  const Change& by(Judge which) const { return changes[static_cast<size_t>(which)]; }
  const Change& gpu() const { return by(judge); }
};

Comparison compare(const Side& base, const Side& changed, std::optional<Judge> judge = {},
                   const std::string& match = "");

}  // namespace drawmeter::report
