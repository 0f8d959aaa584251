#include "report/comparison.h"

#include <fmt/core.h>

#include <set>

#include "report/findings.h"
#include "report/matching.h"
#include "report/text.h"

namespace drawmeter::report {
namespace {

// The mean of the runs. A few runs may agree by luck, so their noise is taken to be at least what
// their frames show.
Estimate combine_runs(std::span<const Estimate> runs) {
  if (runs.size() == 1) return runs.front();
  std::vector<double> values;
  double within = 0;
  for (const Estimate& run : runs) {
    values.push_back(run.value);
    within += run.variance / runs.size() / runs.size();
  }
  Estimate mean = estimate_mean(values);
  mean.variance = std::max(mean.variance, within);
  return mean;
}

// A side of one run cannot show how runs vary, so it is taken to vary as the other side's do.
void borrow_noise(Estimate& single, const Estimate& other, size_t other_runs) {
  single.variance = std::max(single.variance, other.variance * other_runs);
  single.freedom = other.freedom;
}

template <class Measure>
std::vector<Estimate> estimates_of(const Side& side, const Measure& measure) {
  std::vector<Estimate> estimates;
  for (const Analysis& capture : side.captures) {
    if (const std::optional<Estimate> estimate = measure(capture.pace)) {
      // With `interval`, a frame of the capture is several of the program's.
      const double step = capture.frame_step;
      estimates.push_back(
          {estimate->value / step, estimate->variance / step / step, estimate->freedom});
    }
  }
  return estimates;
}

GroupChange change_of(const Match& match, size_t base_runs) {
  GroupChange result{.matched_by = match.rule};
  std::vector<Estimate> runs;
  for (size_t i = 0; i < match.groups.size(); ++i) {
    const Group* group = match.groups[i];
    runs.push_back(group ? group->frame_ns : Estimate{.freedom = UINT16_MAX});
    if (group) (i < base_runs ? result.base : result.changed) = group;
  }
  result.change =
      change_between(std::span(runs).first(base_runs), std::span(runs).subspan(base_runs));
  if (!result.has_new_key()) result.matched_by = "key";
  return result;
}

std::vector<GroupChange> group_changes(std::span<const Analysis* const> captures, size_t base_runs,
                                       Dimension dimension) {
  std::vector<GroupChange> changes;
  const auto is_fine_enough = [&](const Analysis* capture) {
    return resolves(*capture, dimension);
  };
  if (!std::all_of(captures.begin(), captures.end(), is_fine_enough)) return changes;
  for (const Match& match : match_groups(captures, dimension)) {
    const GroupChange group = change_of(match, base_runs);
    if (group.change.base_ns > 0 || group.change.new_ns > 0) changes.push_back(group);
  }
  std::stable_sort(changes.begin(), changes.end(), [](const auto& a, const auto& b) {
    return std::abs(a.change.difference_ns()) > std::abs(b.change.difference_ns());
  });
  return changes;
}

// How a capture was made, as far as that changes its times.
std::string setup_of(const Sidecar& sidecar) {
  std::string setup = sidecar.mode.empty() ? "" : sidecar.mode + " mode";
  if (sidecar.option("isolate")) append_part(setup, " ", "with `isolate`");
  if (!sidecar.queues.empty()) append_part(setup, " on ", sidecar.queues.begin()->second.device);
  return setup;
}

std::vector<std::string> warnings_on(std::span<const Analysis* const> captures) {
  std::vector<std::string> warnings;
  std::set<std::string> setups;
  Flags flags = 0;
  for (const Analysis* capture : captures) {
    flags |= capture->total.flags;
    if (capture->sidecar) setups.insert(setup_of(*capture->sidecar));
    for (const std::string& warning : warnings_about_file(*capture)) {
      warnings.push_back(fmt::format("{}: {}", capture->file, warning));
    }
  }
  if (setups.size() > 1) {
    warnings.push_back(fmt::format("The captures were not made alike: {}, and {}.", *setups.begin(),
                                   *setups.rbegin()));
  }
  for (const FlagSpec& spec : flag_specs) {
    if (flags & spec.bit & doubtful_flags) {
      warnings.push_back(fmt::format("Some rows are {}: {}.", spec.word, spec.meaning));
    }
  }
  if (captures.size() == 2) {
    warnings.emplace_back(
        "With one capture a side, the intervals hold only the noise between frames. Runs differ "
        "by more: put three captures of each side in a folder, and give the folders.");
  }
  return warnings;
}

}  // namespace

Change change_between(std::span<const Estimate> base, std::span<const Estimate> changed) {
  Estimate before = combine_runs(base);
  Estimate after = combine_runs(changed);
  if (base.size() == 1 && changed.size() > 1) borrow_noise(before, after, changed.size());
  if (changed.size() == 1 && base.size() > 1) borrow_noise(after, before, base.size());
  Change change{before.value, after.value};
  const unsigned least = std::min(before.freedom, after.freedom);
  if (least == 0) return change;
  // Student's test, which for sides of equal size holds up when their noise differs.
  const unsigned freedom = base.size() == changed.size() ? 2 * least : least;
  change.margin_ns = student_95(freedom) * std::sqrt(before.variance + after.variance);
  return change;
}

bool Comparison::exceeds(double percent) const {
  constexpr double rounding = 1e-9;
  return gpu.is_beyond_noise() && gpu.percent() > percent + rounding;
}

Comparison compare(const Side& base, const Side& changed) {
  const auto gpu = [](const Pace& pace) { return std::optional(pace.typical_gpu_ns); };
  const auto period = [](const Pace& pace) {
    return pace.period ? std::optional(pace.typical_period_ns) : std::nullopt;
  };
  Comparison comparison{base, changed,
                        change_between(estimates_of(base, gpu), estimates_of(changed, gpu))};
  const std::vector<Estimate> base_periods = estimates_of(base, period);
  const std::vector<Estimate> new_periods = estimates_of(changed, period);
  if (!base_periods.empty() && !new_periods.empty()) {
    comparison.period = change_between(base_periods, new_periods);
  }
  std::vector<const Analysis*> captures;
  for (const Side* side : {&base, &changed}) {
    for (const Analysis& capture : side->captures) captures.push_back(&capture);
  }
  for (const Dimension dimension : compared_dimensions) {
    comparison.groups.push_back(group_changes(captures, base.captures.size(), dimension));
  }
  comparison.warnings = warnings_on(captures);
  return comparison;
}

}  // namespace drawmeter::report
