#include "report/analysis/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "measure/format/unmeasured.h"
#include "report/common/text.h"

namespace drawmeter::report {
namespace {

bool has_option(const Analysis& analysis, std::string_view name) {
  return analysis.sidecar && analysis.sidecar->option(name);
}

// The refresh rate that the frames keep to, if they do.
std::optional<int> refresh_rate(const FramePercentiles& period) {
  for (const int hertz : {30, 60, 72, 75, 90, 120, 144, 165, 240}) {
    if (std::abs(period.median * hertz / 1e9 - 1) < 0.01) return hertz;
  }
  return std::nullopt;
}

class NoteCollector {
 public:
  explicit NoteCollector(const Analysis& analysis) : analysis_(analysis) {}

  std::vector<Note> take() && {
    note_flags();
    for (const std::string& warning : warnings_about_file(analysis_)) warn(warning);
    note_options();
    if (analysis_.frames.empty()) {
      warn(
          "The capture has no rows. If the program did draw, check that it reached the frames "
          "that `start`, `control` or `hitch` asked for.");
    } else {
      note_warm_up();
      note_worst_frames();
      note_resolution();
    }

    return std::move(notes_);
  }

 private:
  void warn(std::string text) { notes_.push_back({std::move(text), true}); }
  void advise(std::string text) { notes_.push_back({std::move(text), false}); }

  void note_flags() {
    for (size_t i = 0; i < flag_specs.size(); ++i) {
      const FlagSpec& spec = flag_specs[i];
      const uint64_t rows = analysis_.flagged_rows[i];
      if (rows == 0) continue;
      std::string text =
          fmt::format("{} of {} {} {}{}: {}.", with_commas(rows),
                      format_count(analysis_.total.rows, "row"), rows == 1 ? "is" : "are",
                      spec.bit == flag::barrier ? "flagged " : "", spec.word, spec.meaning);
      if (spec.bit == flag::tiled) {
        text += has_option(analysis_, "isolate")
                    ? " `isolate` was on, but these passes could not be split: go by the pass."
                    : fmt::format(" Next: `drawmeter run -s isolate -- {}`", program());
      }
      notes_.push_back({text, (spec.bit & doubtful_flags) != 0});
    }
  }

  void note_options() {
    if (analysis_.frame_step > 1) {
      warn(fmt::format("With `interval`, each frame here is {} of the program's together.",
                       analysis_.frame_step));
    }
    if (has_option(analysis_, "isolate")) {
      advise(
          "`isolate` slows the program: go by the shares, and take frame times from a run "
          "without it.");
    }
  }

  void note_warm_up() {
    const size_t count = analysis_.stats.warm_up_frames;
    if (count == 0) return;
    double ns = 0;
    for (size_t i = 0; i < count; ++i) ns += analysis_.frames[i].total.ns;
    const std::string span =
        frame_span(analysis_.frames[0].number, analysis_.frames[count - 1].number);
    advise(fmt::format("{} {} {} warm-up ({} of GPU time), counted only in totals: `--frames {}`",
                       count == 1 ? "Frame" : "Frames", span, count == 1 ? "is" : "are",
                       format_ns(ns), span));
  }

  void note_worst_frames() {
    const auto has_outlier = [](const FramePercentiles& s) {
      return s.median > 0 && s.worst > 2 * s.median;
    };
    const FrameStats& stats = analysis_.stats;
    if (has_outlier(stats.gpu)) {
      advise(
          fmt::format("Frame {0} took {1:.1f} times the median GPU time. See why: `--frames {0}`",
                      stats.gpu.worst_frame, stats.gpu.worst / stats.gpu.median));
    }
    if (!stats.period || !has_outlier(*stats.period)) return;
    const FramePercentiles& period = *stats.period;
    const Frame& worst =
        *std::find_if(analysis_.frames.begin(), analysis_.frames.end(),
                      [&](const Frame& f) { return f.number == period.worst_frame; });
    if (worst.total.ns - stats.gpu.median < (period.worst - period.median) / 2) {
      advise(
          fmt::format("Frame {} lasted {:.1f} times the median, with the GPU mostly idle: look "
                      "at the CPU.",
                      worst.number, period.worst / period.median));
    }
  }

  void note_resolution() {
    if (!has_detail_for(analysis_, Dimension::draw)) {
      advise(
          fmt::format("A row here may hold many events, and goes by its first. For each draw: "
                      "`drawmeter run -s draw -- {}`",
                      program()));
    }
    if (analysis_.from_mesa && analysis_.rows_in_passes == 0) {
      advise("This capture does not say which pass a row is in.");
    }
  }

  std::string program() const {
    const bool known = analysis_.sidecar && !analysis_.sidecar->program.empty();
    return known ? analysis_.sidecar->program + " ..." : "PROGRAM";
  }

  const Analysis& analysis_;
  std::vector<Note> notes_;
};

}  // namespace

std::string frame_span(uint64_t first, uint64_t last) {
  return first == last ? std::to_string(first) : fmt::format("{}-{}", first, last);
}

std::vector<std::string> describe_capture(const Analysis& analysis) {
  std::string source = analysis.from_mesa ? "written by INTEL_MEASURE" : "";
  std::string size = format_count(analysis.frames.size(), "frame");
  if (!analysis.frames.empty()) {
    size += fmt::format(" ({})",
                        frame_span(analysis.frames.front().number, analysis.frames.back().number));
  }
  size += fmt::format(", {}, {}, {} of GPU time", format_count(analysis.total.rows, "row"),
                      format_count(analysis.total.events, "event"), format_ns(analysis.total.ns));
  if (analysis.sidecar) {
    std::set<std::string> seen;
    std::string devices;
    for (const auto& [number, queue] : analysis.sidecar->queues) {
      if (seen.insert(queue.device).second) append_part(devices, " and ", queue.device);
    }
    source = analysis.sidecar->program;
    append_part(source, " on ", devices);
    if (!analysis.sidecar->mode.empty())
      append_part(source, ", ", analysis.sidecar->mode + " mode");
    if (has_option(analysis, "isolate")) append_part(source, ", ", "isolated");
  }
  std::string heading = analysis.file;
  append_part(heading, ": ", source);
  return {heading, size};
}

std::string describe_bottleneck(const Analysis& analysis) {
  const FrameStats& stats = analysis.stats;
  const std::string busy =
      fmt::format("{} is busy for {:.0f}% of a typical frame",
                  stats.queues.size() > 1 ? "its busiest queue" : "it", 100 * stats.busiest_share);
  switch (stats.bottleneck) {
    case Bottleneck::gpu:
      return fmt::format("The GPU is the limit: {}.", busy);
    case Bottleneck::partly_gpu:
      return fmt::format("The GPU is close to being the limit: {}.", busy);
    case Bottleneck::not_gpu:
      if (const std::optional<int> hertz = refresh_rate(*stats.period)) {
        return fmt::format("The GPU is not the limit: {}. {} fps suggests vsync or a cap.", busy,
                           *hertz);
      }
      return fmt::format("The GPU is not the limit: {}. Look at the CPU, or at waits.", busy);
    case Bottleneck::unknown:
      break;
  }
  return "Whether the GPU is the limit cannot be told without two frames in a row.";
}

std::string describe_costliest(const Analysis& analysis) {
  constexpr double min_share = 0.2;
  for (const Dimension dimension : {Dimension::draw, Dimension::pass}) {
    const std::vector<const Group*> ranked = analysis.by_typical_cost(dimension);
    if (ranked.empty() || !has_detail_for(analysis, dimension)) continue;
    const Group& top = *ranked.front();
    if (top.share < min_share || top.total.flags & (flag::tiled | flag::merged)) continue;
    if (top.is_remainder || (dimension == Dimension::draw && top.total.events == 0)) continue;
    return fmt::format("The costliest {} is {}, at {} a frame: {:.0f}% of GPU time.",
                       name_of(dimension), shortened(top.title, 200), format_ns(top.frame_ns.value),
                       100 * top.share);
  }
  return {};
}

bool has_detail_for(const Analysis& analysis, Dimension dimension) {
  const std::string mode = analysis.sidecar ? analysis.sidecar->mode : "";
  switch (dimension) {
    case Dimension::draw:
    case Dimension::type:
      return analysis.rows_of_many_events == 0;
    case Dimension::shader:
      return analysis.rows_of_many_events == 0 || mode.empty() || mode == "shader";
    case Dimension::pass:
      return analysis.rows_of_many_events == 0 || (mode != "batch" && mode != "frame");
    case Dimension::label:
    case Dimension::frame:
      break;
  }
  return true;
}

std::vector<std::string> warnings_about_file(const Analysis& analysis) {
  std::vector<std::string> warnings = analysis.warnings;
  if (!analysis.sidecar) return warnings;
  for (const auto& [reason, events] : analysis.sidecar->unmeasured) {
    std::string why = reason;
    append_part(why, ": ", explanation_of(reason));
    warnings.push_back(fmt::format("{} unmeasured, and in no figure here: {}.",
                                   format_count(events, "event"), why));
  }
  if (!analysis.sidecar->complete) {
    warnings.emplace_back(
        "The capture is not complete: the program still runs, or it did not end "
        "cleanly. The last frame may be cut short.");
  }
  if (has_option(analysis, "hitch")) {
    warnings.emplace_back(
        "With `hitch` only the stutters and the frames before them were written, "
        "so the typical figures are not those of the whole run.");
  }
  return warnings;
}

std::vector<Note> notes_on(const Analysis& analysis) { return NoteCollector(analysis).take(); }

}  // namespace drawmeter::report
