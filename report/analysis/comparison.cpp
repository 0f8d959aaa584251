#include "report/analysis/comparison.h"

#include <fmt/core.h>

#include <set>

#include "report/analysis/findings.h"
#include "report/analysis/matching.h"
#include "report/analysis/notes.h"
#include "report/common/text.h"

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
void copy_variance(Estimate& single, const Estimate& other, size_t other_runs) {
  single.variance = std::max(single.variance, other.variance * other_runs);
  single.freedom = other.freedom;
}

using Captures = std::vector<const Analysis*>;

// In the order that they were made, as far as that is known.
Captures in_order(const Side& side) {
  Captures captures;
  for (const Analysis& capture : side.captures) captures.push_back(&capture);
  std::stable_sort(captures.begin(), captures.end(), [](const Analysis* a, const Analysis* b) {
    return a->when.value_or(TimeSpan{}).start_ns < b->when.value_or(TimeSpan{}).start_ns;
  });
  return captures;
}

// Whether to compare the runs in pairs. Only when they ran decides it: to take whichever way gives
// the narrower interval would overstate its confidence.
bool are_pairs(const Captures& base, const Captures& changed) {
  // Pairing halves the degrees of freedom. With few runs that pays only if they ran together.
  constexpr size_t min_concurrent = 3, min_alternating = 5;
  if (base.size() != changed.size()) return false;
  bool together = false;
  double latest_start_ns = -INFINITY;
  for (size_t i = 0; i < base.size(); ++i) {
    const std::optional<TimeSpan>&one = base[i]->when, &other = changed[i]->when;
    if (!one || !other || std::min(one->start_ns, other->start_ns) <= latest_start_ns) return false;
    latest_start_ns = std::max(one->start_ns, other->start_ns);
    together |= latest_start_ns < std::min(one->end_ns, other->end_ns);
  }
  return base.size() >= (together ? min_concurrent : min_alternating);
}

using Method = Change (*)(std::span<const Estimate> base, std::span<const Estimate> changed);

// With `interval`, a frame of the capture is several of the program's.
Estimate per_frame(const Estimate& estimate, const Analysis& capture) {
  const double step = capture.frame_step;
  return {estimate.value / step, estimate.variance / step / step, estimate.freedom};
}

// --match can tell nothing of a frame that is not detailed.
bool is_timed(const Side& side, const Frame& frame) {
  return side.matched.empty() || frame.is_detailed;
}

std::span<const Frame> past_warm_up(const Analysis& capture) {
  return std::span(capture.frames).subspan(capture.warm_up_frames);
}

// The GPU time, or that of --match, in each of some of a capture's frames.
std::vector<double> times_of(const Side& side, const Analysis& capture,
                             std::span<const Frame> frames) {
  std::vector<double> times;
  for (const Frame& frame : frames) {
    if (side.matched.empty()) {
      times.push_back(frame.gpu_ns);
    } else if (is_timed(side, frame)) {
      const std::map<uint64_t, double>& matched = side.matched[&capture - side.captures.data()];
      times.push_back(matched.contains(frame.number) ? matched.at(frame.number) : 0);
    }
  }
  return times;
}

// That phases differ, or the kinds of submit, is no noise: this moves them all to one mean.
std::vector<double> levelled(std::span<const double> times, const Side& side,
                             const Analysis& capture) {
  std::vector<uint64_t> kinds;
  std::map<uint64_t, size_t> counts;
  size_t phase = 0;
  for (const Frame& frame : past_warm_up(capture)) {
    while (frame.number > capture.phases[phase].range.last) ++phase;
    if (is_timed(side, frame))
      ++counts[kinds.emplace_back(capture.frameless ? frame.signature : phase)];
  }
  std::map<uint64_t, std::pair<double, double>> sums;
  for (size_t i = 0; i < times.size(); ++i) {
    if (counts[kinds[i]] < 3) kinds[i] = UINT64_MAX;
    sums[kinds[i]].first += times[i];
    ++sums[kinds[i]].second;
  }
  const double mean = mean_of(times);
  std::vector<double> level(times.begin(), times.end());
  for (size_t i = 0; sums.size() > 1 && i < times.size(); ++i) {
    level[i] += mean - sums[kinds[i]].first / sums[kinds[i]].second;
  }
  return level;
}

template <double Percentiles::*Which>
double statistic_of(std::span<const double> values) {
  return percentiles_of({values.begin(), values.end()}).*Which;
}

// In the order of Judge.
constexpr Statistic statistics[] = {statistic_of<&Percentiles::median>, mean_of, mean_of,
                                    statistic_of<&Percentiles::p95>,
                                    statistic_of<&Percentiles::p99>};

std::vector<Estimate> gpu_estimates(const Side& side, const Captures& captures, Judge judge) {
  const Statistic statistic = statistics[static_cast<size_t>(judge)];
  std::vector<Estimate> estimates;
  for (const Analysis* capture : captures) {
    const std::vector<double> times = times_of(side, *capture, past_warm_up(*capture));
    Estimate one = estimate(levelled(times, side, *capture), statistic);
    one.value = statistic(times);
    const double count = capture->frames.size();
    estimates.push_back(judge == Judge::total
                            ? Estimate{mean_of(times_of(side, *capture, capture->frames)) * count,
                                       one.variance * count * count, one.freedom}
                            : per_frame(one, *capture));
  }
  return estimates;
}

std::vector<Estimate> period_estimates(const Captures& captures) {
  std::vector<Estimate> estimates;
  for (const Analysis* capture : captures) {
    std::vector<double> periods;
    for (const Frame& frame : past_warm_up(*capture)) {
      if (const auto ns = frame.period_ns(); ns && !capture->frameless) periods.push_back(*ns);
    }
    if (!periods.empty()) estimates.push_back(per_frame(estimate(periods, typical), *capture));
  }
  return estimates;
}

// The threads' CPU time outside calls, in each frame. Empty if that of over a twentieth of the
// frames' time is not known.
std::vector<double> other_work_of(const std::vector<const CpuFrame*>& frames) {
  StandIns stand_ins;
  for (const CpuFrame* frame : frames) stand_ins.offer(*frame);
  std::vector<double> times;
  double all_ns = 0, unknown_ns = 0;
  for (const CpuFrame* frame : frames) {
    double& ns = times.emplace_back();
    all_ns += frame->ns();
    const CpuFrame* like = stand_ins.of(*frame);
    if (!like) {
      unknown_ns += frame->ns();
      continue;
    }
    for (const ThreadTime& time : like->threads) {
      if (!std::isnan(time.cpu_ns)) ns += like->working_ns(time) * frame->ns() / like->ns();
    }
  }
  return unknown_ns > all_ns / 20 ? std::vector<double>() : times;
}

std::vector<double> call_times_of(const std::vector<const CpuFrame*>& frames, CallKind kind) {
  std::vector<double> times;
  for (const CpuFrame* frame : frames) {
    double& ns = times.emplace_back();
    for (const ThreadTime& time : frame->threads) {
      ns += time.in(kind);
      if (kind == CallKind::compile) ns += time.first_use_ns;
    }
  }
  return times;
}

// `kind` counts on past the kinds of call, to the other work.
std::vector<Estimate> cpu_estimates(const Captures& captures, size_t kind) {
  std::vector<Estimate> estimates;
  for (const Analysis* capture : captures) {
    const uint64_t first = std::max<uint64_t>(capture->frames[capture->warm_up_frames].number, 1);
    std::vector<const CpuFrame*> frames;
    for (const CpuFrame& frame : capture->cpu.frames) {
      if (frame.number >= first &&
          is_in_sample(frame.number, capture->cpu.sample_size, capture->frames.size())) {
        frames.push_back(&frame);
      }
    }
    const std::vector<double> times = kind < call_kind_names.size()
                                          ? call_times_of(frames, static_cast<CallKind>(kind))
                                          : other_work_of(frames);
    if (!times.empty()) estimates.push_back(estimate(times, mean_of));
  }
  return estimates;
}

std::vector<std::pair<std::string_view, Change>> cpu_changes(const Captures& base,
                                                             const Captures& changed,
                                                             Method method) {
  std::vector<std::pair<std::string_view, Change>> changes;
  for (size_t kind = 0; kind <= call_kind_names.size(); ++kind) {
    const std::vector<Estimate> before = cpu_estimates(base, kind),
                                after = cpu_estimates(changed, kind);
    if (before.size() != base.size() || after.size() != changed.size()) break;
    const Change change = method(before, after);
    if (change.base_ns == 0 && change.new_ns == 0) continue;
    changes.emplace_back(kind < call_kind_names.size() ? call_kind_names[kind] : "other work",
                         change);
  }
  return changes;
}

// Why the median frame would not stand for the side's frames. Empty if it would.
std::string_view why_unlike(const Side& side) {
  for (const Analysis& capture : side.captures) {
    if (capture.frameless) return "the work has no frames";
    if (capture.phases.size() > 1) return "a run has several phases";
    std::vector<double> times = times_of(side, capture, past_warm_up(capture));
    if (times.empty()) continue;
    std::ranges::sort(times);
    const size_t tail = times.size() / 8;
    if (times[times.size() - 1 - tail] > 3 * times[tail] || times[tail] == 0)
      return "the frames differ widely";
  }
  return {};
}

void choose_judge(Comparison& comparison) {
  std::string_view why = why_unlike(comparison.base);
  if (why.empty()) why = why_unlike(comparison.changed);
  comparison.judge = why.empty() ? Judge::median : Judge::mean;
  comparison.why_that_judge = why.empty() ? "the frames are alike" : why;
  // The median is blind to a minority of frames, and a long loading phase swamps the mean. Twice
  // the margin keeps this second look from raising false alarms.
  const Judge other = why.empty() ? Judge::mean : Judge::median;
  const Change& change = comparison.by(other);
  const double sure_rise = change.percent_of_base(change.difference_ns() - 2 * change.margin_ns);
  const double seen_rise = comparison.gpu().exceeds(0) ? comparison.gpu().percent() : 0;
  if (!comparison.frameless && change.base_ns > 0 && sure_rise > seen_rise + 1) {
    comparison.judge = other;
    comparison.why_that_judge = why.empty() ? "it shows a rise that the median does not"
                                            : "it shows a rise that the mean does not";
  }
}

GroupChange change_of(const Match& match, const Captures& captures, size_t base_runs, Method method,
                      Judge judge) {
  GroupChange result{.matched_by = match.rule};
  std::vector<Estimate> runs;
  for (size_t i = 0; i < match.groups.size(); ++i) {
    const Group* group = match.groups[i];
    runs.push_back(
        group ? per_frame(judge == Judge::median ? group->usual_ns : group->mean_ns, *captures[i])
              : Estimate{.freedom = UINT16_MAX});
    if (group) (i < base_runs ? result.base : result.changed) = group;
  }
  result.change = method(std::span(runs).first(base_runs), std::span(runs).subspan(base_runs));
  if (!result.has_new_key()) result.matched_by = "key";
  return result;
}

// Where a table is full, a group that it lacks may be in its remainder. Only one that is far too
// costly for that is sure to have changed.
bool may_be_in_remainder(const Match& match, const Captures& captures, Dimension dimension) {
  bool may_be = false;
  for (size_t i = 0; i < captures.size(); ++i) {
    const Group* group = match.groups[i];
    if (group && group->total.ns > 10 * Room::costly_share * captures[i]->detail.total.ns)
      return false;
    may_be |= !group && std::ranges::count(captures[i]->full_dimensions, dimension) > 0;
  }
  return may_be;
}

std::vector<GroupChange> group_changes(const Captures& captures, size_t base_runs,
                                       Dimension dimension, Method method, Judge judge) {
  std::vector<GroupChange> changes;
  const auto has_detail = [&](const Analysis* capture) {
    return has_detail_for(*capture, dimension) &&
           std::ranges::any_of(past_warm_up(*capture),
                               [](const Frame& frame) { return frame.is_detailed; });
  };
  if (!std::all_of(captures.begin(), captures.end(), has_detail)) return changes;
  for (const Match& match : match_groups(captures, dimension)) {
    if (may_be_in_remainder(match, captures, dimension)) continue;
    const GroupChange group = change_of(match, captures, base_runs, method, judge);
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
  if (sidecar.picks_frames()) append_part(setup, " ", "with `every`");
  if (!sidecar.overrides.empty()) setup += fmt::format(" under `override={}`", sidecar.overrides);
  if (!sidecar.queues.empty()) append_part(setup, " on ", sidecar.queues.begin()->second.device);
  return setup;
}

std::vector<std::string> warnings_on(const Captures& captures) {
  std::vector<std::string> warnings;
  std::set<std::string> setups;
  Flags flags = 0;
  for (const Analysis* capture : captures) {
    flags |= capture->detail.total.flags;
    if (capture->sidecar) setups.insert(setup_of(*capture->sidecar));
    for (const std::string& warning : warnings_about_file(*capture)) {
      warnings.push_back(fmt::format("{}: {}", capture->file, warning));
    }
    if (capture->picks_frames()) {
      warnings.push_back(fmt::format(
          "{}: With `every`, passes, labels and shaders come from its {}, which may miss rare "
          "work.",
          capture->file,
          format_count(capture->detail.frames, fmt::format("detailed {}", frame_noun(*capture)))));
    }
    for (const Dimension dimension : capture->full_dimensions)
      warnings.push_back(fmt::format("{}: {}", capture->file, describe_remainder(dimension)));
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
  if (std::ranges::any_of(captures, &Analysis::queues_overlap)) {
    warnings.emplace_back(
        "Some queues overlap. The GPU time counts that once, but each pass, label and shader has "
        "its rows' whole time.");
  }
  if (captures.size() == 2) {
    warnings.emplace_back(
        "With one capture a side, the intervals hold only the noise between frames. Runs differ "
        "by more: put three captures of each side in a folder, and give the folders.");
  }
  return warnings;
}

}  // namespace

std::vector<double> gpu_times_of(const Side& side) {
  std::vector<double> all;
  for (const Analysis& capture : side.captures) {
    for (const double ns : times_of(side, capture, past_warm_up(capture)))
      all.push_back(ns / capture.frame_step);
  }
  return all;
}

std::vector<double> periods_of(const Side& side) {
  std::vector<double> all;
  for (const Analysis& capture : side.captures) {
    for (const Frame& frame : past_warm_up(capture)) {
      if (const auto ns = frame.period_ns(); ns && !capture.frameless)
        all.push_back(*ns / capture.frame_step);
    }
  }
  return all;
}

Change change_between(std::span<const Estimate> base, std::span<const Estimate> changed) {
  Estimate before = combine_runs(base);
  Estimate after = combine_runs(changed);
  if (base.size() == 1 && changed.size() > 1) copy_variance(before, after, changed.size());
  if (changed.size() == 1 && base.size() > 1) copy_variance(after, before, base.size());
  Change change{before.value, after.value};
  const unsigned min_freedom = std::min(before.freedom, after.freedom);
  if (min_freedom == 0) return change;
  // Student's test, which for sides of equal size holds up when their noise differs.
  change.freedom = base.size() == changed.size() ? 2 * min_freedom : min_freedom;
  change.margin_ns = student_95(change.freedom) * std::sqrt(before.variance + after.variance);
  return change;
}

Change change_in_pairs(std::span<const Estimate> base, std::span<const Estimate> changed) {
  Change change{combine_runs(base).value, combine_runs(changed).value};
  // A slowdown of the machine stretches both runs of a pair alike, so the noise is how far each
  // pair is from the ratio of the sides.
  const double ratio = change.base_ns > 0 ? change.new_ns / change.base_ns : 1;
  std::vector<double> misses(base.size());
  for (size_t i = 0; i < base.size(); ++i) misses[i] = changed[i].value - ratio * base[i].value;
  const Estimate miss = estimate_mean(misses);
  change.freedom = miss.freedom;
  change.margin_ns = student_95(miss.freedom) * std::sqrt(miss.variance);
  return change;
}

Comparison compare(const Side& base, const Side& changed, std::optional<Judge> judge,
                   const std::string& match) {
  const Captures before = in_order(base), after = in_order(changed);
  Comparison comparison{base, changed, are_pairs(before, after),
                        before[0]->frameless || after[0]->frameless, match};
  const Method method = comparison.is_paired ? change_in_pairs : change_between;
  for (size_t i = 0; i < judge_names.size(); ++i) {
    comparison.changes[i] =
        method(gpu_estimates(base, before, Judge(i)), gpu_estimates(changed, after, Judge(i)));
  }
  comparison.judge_was_given = judge.has_value();
  comparison.judge = judge.value_or(Judge::median);
  if (!judge) choose_judge(comparison);
  const std::vector<Estimate> base_periods = period_estimates(before);
  const std::vector<Estimate> new_periods = period_estimates(after);
  if (base_periods.size() == before.size() && new_periods.size() == after.size()) {
    comparison.period = method(base_periods, new_periods);
  } else if (!base_periods.empty() && !new_periods.empty()) {
    comparison.period = change_between(base_periods, new_periods);
  }
  comparison.cpu = cpu_changes(before, after, method);
  Captures captures = before;
  captures.insert(captures.end(), after.begin(), after.end());
  for (const Dimension dimension : compared_dimensions) {
    comparison.groups.push_back(
        group_changes(captures, before.size(), dimension, method, comparison.judge));
  }
  comparison.warnings = warnings_on(captures);
  return comparison;
}

}  // namespace drawmeter::report
