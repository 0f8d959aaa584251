#include "report/analysis/gap_causes.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/common/text.h"

namespace drawmeter::report {
namespace {

// That of the last submit in the gap, or else the one that ended the frame.
std::optional<uint64_t> submitting_thread(const CpuSide& cpu, const TimeSpan& gap, uint64_t frame) {
  const Call* last = nullptr;
  for (const Call& call : cpu.calls_asked) {
    const bool submits = call.kind == CallKind::submit && call.overlap_ns(gap) > 0;
    if (submits && (!last || call.start_ns > last->start_ns)) last = &call;
  }
  if (last) return last->thread;
  const CpuFrame* ended = cpu.find(frame);
  return ended ? std::optional(ended->main().thread) : std::nullopt;
}

// CPU time is read once a frame, so it tells only if the frames around the gap had little of one.
std::string_view doing_outside(const CpuSide& cpu, const TimeSpan& gap, uint64_t thread,
                               double outside_ns) {
  double working_ns = 0, asleep_ns = 0, unknown_ns = gap.ns();
  auto frame = std::ranges::upper_bound(cpu.frames, gap.start_ns, {}, &CpuFrame::end_ns);
  for (; frame != cpu.frames.end() && frame->start_ns < gap.end_ns; ++frame) {
    const ThreadTime* time = frame->find(thread);
    if (!time || std::isnan(time->cpu_ns)) continue;
    working_ns += frame->working_ns(*time) + frame->without_core_ns(*time);
    asleep_ns += frame->asleep_ns(*time);
    unknown_ns -= frame->overlap_ns(gap);
  }
  if (asleep_ns + unknown_ns < outside_ns / 2) return "working";
  return working_ns + unknown_ns < outside_ns / 2 ? "off the CPU, outside the timed calls" : "";
}

}  // namespace

std::string cause_of_gap(const Analysis& analysis, const TimeSpan& gap, uint64_t next_frame) {
  const std::optional<uint64_t> thread = submitting_thread(analysis.cpu, gap, next_frame);
  if (!analysis.clocks_agree || !thread) return {};
  std::map<std::string, double> doings;
  double outside_ns = gap.ns(), recording_ns = 0;
  for (const Call& call : analysis.cpu.calls_asked) {
    const double ns = call.thread == thread ? call.overlap_ns(gap) : 0;
    if (call.kind == CallKind::record) {
      recording_ns = std::max(recording_ns, ns);
    } else if (ns > 0) {
      doings[call.is_first_use() ? "in the first use of a shader" : "in " + call.function] += ns;
      outside_ns -= ns;
    }
  }
  std::string outside(doing_outside(analysis.cpu, gap, *thread, outside_ns));
  if (recording_ns > gap.ns() / 2 && !outside.starts_with("off")) outside = "recording";
  doings[outside.empty() ? "outside the timed calls" : outside] = outside_ns;
  const auto& [doing, ns] =
      *std::ranges::max_element(doings, {}, &decltype(doings)::value_type::second);
  return fmt::format("{} was {}{}", thread_title(analysis.sidecar, *thread),
                     ns > gap.ns() / 2 ? "mostly " + doing : doing,
                     ns > gap.ns() / 2 ? "" : fmt::format(" for {} of it", format_ns(ns)));
}

}  // namespace drawmeter::report
