#include "measure/output/summary.h"

#include "base/text.h"

namespace drawmeter {
namespace {

std::string why_no_rows(const Options& options, const Tally& tally, const Ending& ending) {
  if (ending.was_cut_short) return {};  // That has had its message.
  if (!ending.saw_work && ending.has_forked) {
    return "this process gave the GPU no work; a child that did has a capture of its own";
  }
  if (!ending.saw_work) return "the program submitted no draw, dispatch or transfer";
  if (tally.events_passed_over > 0 && options.hitch) {
    return "no frame took longer than hitch=" + format_time(*options.hitch);
  }
  if (tally.events > 0) return {};
  if (options.start) {
    return "the program ended in frame " + std::to_string(ending.frames_run) +
           " with no work from start=" + std::to_string(*options.start) + " on; lower start";
  }
  if (!options.control.empty()) {
    return "no frame was captured; while the program runs, try: echo 5 > " + options.control;
  }
  return {};
}

}  // namespace

std::vector<std::string> summary_lines(const Options& options, const Tally& tally,
                                       const Ending& ending) {
  std::vector<std::string> lines;
  uint64_t unmeasured = 0;
  for (const Tally::Count& events : tally.unmeasured) unmeasured += events;
  std::string counts = counted(tally.rows, "row") + " in " + counted(tally.frames, "frame");
  if (ending.opened && !ending.path.empty()) counts += " written to " + ending.path;
  lines.push_back(counts + "; " + counted(unmeasured, "event") + " unmeasured");
  if (ending.is_gone) lines.emplace_back("the capture is lost, unless you have moved it elsewhere");

  if (options.overrides.any()) {
    lines.push_back("the picture was changed by override=" + excerpt(options.overrides.text()) +
                    ", so the times are not the program's own");
  }
  if (!options.overrides.skips.empty() && !tally.has_skipped) {
    lines.emplace_back(
        "override=skip left nothing out; take a label, name or hash from `drawmeter report FILE "
        "--by draw`");
  }
  if (tally.rows == 0) {
    const std::string reason = why_no_rows(options, tally, ending);
    if (!reason.empty()) lines.push_back(reason);
  }
  for (size_t i = 0; i < flag_specs.size(); ++i) {
    const uint64_t rows = tally.flagged_rows[i];
    // Barriers are ordinary, and call for nothing.
    if (rows == 0 || flag_specs[i].bit & (flag::barrier | flag::overridden)) continue;
    if (flag_specs[i].bit == flag::merged && options.picks_frames()) {
      lines.push_back(counted(rows, "row") + " flagged merged: `every` gives most frames one row");
      continue;
    }
    const bool unsplit = flag_specs[i].bit == flag::tiled && options.isolate;
    lines.push_back(counted(rows, "row") + " flagged " + std::string(flag_specs[i].word) + ": " +
                    std::string(unsplit
                                    ? "their passes could not be split on this tiling renderer, "
                                      "so only their sum over a pass is true"
                                    : flag_specs[i].meaning));
  }
  for (size_t i = 0; i < unmeasured_specs.size(); ++i) {
    const uint64_t events = tally.unmeasured[i];
    if (events == 0) continue;
    lines.push_back(counted(events, "event") + " unmeasured (" +
                    std::string(unmeasured_specs[i].key) +
                    "): " + std::string(unmeasured_specs[i].explanation));
  }
  if (const uint64_t calls = tally.calls_dropped) {
    lines.push_back(counted(calls, "call") +
                    " missing from the .calls file: it could not be written, or they came faster "
                    "than it could take them");
  }
  return lines;
}

}  // namespace drawmeter
