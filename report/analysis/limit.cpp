#include "report/analysis/limit.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/common/text.h"

namespace drawmeter::report {
namespace {

// Of the thread that ends the frames, unless it says otherwise.
struct Budget {
  bool is_regular = true;  // The frames are all of about one length, which a display could have.
  double ns = 0;
  double gpu_ns = 0;
  double asleep_ns = 0;
  double waiting_ns = 0;
  double without_core_ns = 0;
  std::map<uint64_t, double> ended_ns;  // By thread, like the next two.
  std::map<uint64_t, double> working_ns;
  std::map<uint64_t, std::array<double, call_kind_names.size()>> by_kind;
  std::map<std::pair<CallKind, std::string>, double> blockers;

  void add(const CpuFrame& frame, double frame_gpu_ns, double weight) {
    const ThreadTime& main = frame.main();
    ns += weight * frame.ns();
    gpu_ns += weight * frame_gpu_ns;
    asleep_ns += weight * frame.asleep_ns(main);
    waiting_ns += weight * main.waiting_ns;
    without_core_ns += weight * frame.without_core_ns(main);
    ended_ns[main.thread] += frame.ns();
    if (main.blocker) blockers[{main.blocker_kind, *main.blocker}] += main.blocker_ns;
    for (const ThreadTime& time : frame.threads) {
      if (std::isnan(time.cpu_ns)) continue;
      const double spinning_ns = time.waiting_ns - time.off_cpu_ns;
      working_ns[time.thread] += weight * std::clamp(time.cpu_ns - spinning_ns, 0.0, frame.ns());
      for (size_t i = 0; i < time.by_kind.size(); ++i)
        by_kind[time.thread][i] += weight * time.by_kind[i];
    }
  }
};

template <class Map>
const typename Map::value_type& largest_in(const Map& map) {
  return *std::ranges::max_element(map, {}, &Map::value_type::second);
}

// The mean of the middle half of the frames; where no frame is typical, the sum of all. Empty if
// the CPU time of over a tenth of that is not known.
Budget budget_of(const Analysis& analysis) {
  std::vector<std::pair<const CpuFrame*, double>> frames;
  StandIns stand_ins;
  for (const Frame& frame : analysis.steady_frames()) {
    const CpuFrame* cpu = analysis.cpu.find_sampled(frame.number);
    if (!cpu || frame.number == 0) continue;  // Frame 0 holds the program's loading.
    frames.emplace_back(cpu, frame.gpu_ns / analysis.frame_step);
    stand_ins.offer(*cpu);
  }
  std::ranges::stable_sort(frames, {}, [](const auto& one) { return one.first->ns(); });
  const bool is_typical = analysis.stats.share_is_typical;
  const size_t tail = is_typical ? frames.size() / 4 : 0, count = frames.size() - 2 * tail;
  const bool is_sample = analysis.cpu.sample_size < analysis.phases[analysis.phase].frames;
  const double each =
      static_cast<double>(analysis.steady_frames().size()) / std::max<size_t>(count, 1);
  Budget budget;
  if (is_typical && count > 0) {
    const double shortest_ns = frames[tail].first->ns();
    budget.is_regular =
        shortest_ns > 2e6 && frames[tail + count - 1].first->ns() < 1.1 * shortest_ns;
  }
  double unknown_ns = 0;
  for (const auto& [frame, gpu_ns] : std::span(frames).subspan(tail, count)) {
    const double weight = is_typical ? 1.0 / count : is_sample ? each : 1;
    if (const CpuFrame* like = stand_ins.of(*frame)) {
      const double scale = frame->ns() / like->ns();
      budget.add(*like, gpu_ns / scale, weight * scale);
    } else {
      unknown_ns += weight * frame->ns();
    }
  }
  return unknown_ns > budget.ns / 9 ? Budget{} : budget;
}

Limit cpu_limit(const Analysis& analysis, const Budget& budget) {
  const auto& [thread, ns] = largest_in(budget.working_ns);
  std::string text =
      fmt::format("The CPU is the limit: {} works for {} of {}",
                  thread_title(analysis.sidecar, thread), format_ns(ns), format_ns(budget.ns));
  constexpr std::pair<CallKind, std::string_view> doings[] = {
      {CallKind::record, "recording"},  {CallKind::submit, "submitting"},
      {CallKind::compile, "compiling"}, {CallKind::allocate, "allocating"},
      {CallKind::upload, "uploading"},  {CallKind::readback, "reading back"},
      {CallKind::present, "presenting"}};
  for (const auto& [kind, doing] : doings) {
    const double part_ns = budget.by_kind.at(thread)[static_cast<size_t>(kind)];
    if (part_ns >= 0.15 * ns) text += fmt::format(", and spends {} {}", format_ns(part_ns), doing);
  }
  if (budget.without_core_ns >= 0.1 * budget.ns && budget.ended_ns.contains(thread)) {
    text += fmt::format(". It waits for a free core for {}", format_ns(budget.without_core_ns));
  }
  return {LimitedBy::cpu, text + '.'};
}

Limit waiting_limit(const Analysis& analysis, const Budget& budget) {
  const auto& [kind, function] = largest_in(budget.blockers).first;
  const uint64_t thread = largest_in(budget.ended_ns).first;
  const std::string waits = fmt::format(
      "{} waits for {} of {}, most of all in {}", thread_title(analysis.sidecar, thread),
      format_ns(budget.waiting_ns), format_ns(budget.ns), function);
  const bool has_vsync = analysis.sidecar && analysis.sidecar->vsync;
  const bool in_window_system = kind == CallKind::present || kind == CallKind::acquire;
  // Some window systems wait for the GPU's work before they show it.
  const bool waits_beyond_gpu = budget.waiting_ns - budget.gpu_ns >= 0.25 * budget.ns;
  if (has_vsync && budget.is_regular &&
      (refresh_rate(budget.ns) || (in_window_system && waits_beyond_gpu))) {
    return {LimitedBy::vsync, fmt::format("Vsync is the limit: it is switched on, and {}.", waits)};
  }
  if (in_window_system && waits_beyond_gpu) {
    return {LimitedBy::unknown, fmt::format("The window system may be the limit, though {}: {}.",
                                            has_vsync ? "the frames keep to no refresh rate"
                                                      : "the program did not ask for vsync",
                                            waits)};
  }
  // With nothing else to do, the CPU takes no turn.
  if (analysis.stats.bottleneck == Bottleneck::partly_gpu && budget.waiting_ns >= 0.9 * budget.ns) {
    return {LimitedBy::gpu, fmt::format("Only the GPU holds the program up: {}.", waits)};
  }
  return {LimitedBy::sync,
          fmt::format("The CPU and the GPU wait for each other in turn: {}, and works for {}.",
                      waits, format_ns(budget.working_ns.at(thread)))};
}

}  // namespace

Limit limit_of(const Analysis& analysis) {
  if (analysis.stats.bottleneck == Bottleneck::gpu) return {LimitedBy::gpu};
  const Budget budget = budget_of(analysis);
  if (budget.ns == 0) return {};
  const auto& [busiest, working_ns] = largest_in(budget.working_ns);
  if (working_ns + (budget.ended_ns.contains(busiest) ? budget.without_core_ns : 0) >=
      0.75 * budget.ns)
    return cpu_limit(analysis, budget);
  // A wait for the GPU cannot last longer than its work, and with a cap it need not matter.
  const double beyond_gpu_ns = std::max(0.0, budget.waiting_ns - budget.gpu_ns);
  if (budget.asleep_ns >= std::max({0.25 * budget.ns, beyond_gpu_ns, budget.waiting_ns / 2})) {
    // A GL driver may also wait for a busy GPU inside a draw, which is not timed.
    if (analysis.uses_gl() && analysis.stats.bottleneck != Bottleneck::not_gpu) return {};
    return {LimitedBy::sleep,
            fmt::format("A frame cap, a disk or another thread is the limit: {} is off the CPU and "
                        "outside the timed calls for {} of {}.",
                        thread_title(analysis.sidecar, largest_in(budget.ended_ns).first),
                        format_ns(budget.asleep_ns), format_ns(budget.ns))};
  }
  return budget.waiting_ns >= 0.2 * budget.ns ? waiting_limit(analysis, budget) : Limit{};
}

std::optional<Percentiles> latency_of(const Analysis& analysis) {
  if (!analysis.clocks_agree || analysis.frame_step > 1) return std::nullopt;
  std::vector<double> latencies;
  size_t sampled = 0;
  for (const Frame& frame : analysis.steady_frames()) {
    if (!is_in_sample(frame.number, analysis.cpu.sample_size,
                      analysis.phases[analysis.phase].frames))
      continue;
    ++sampled;
    const CpuFrame* cpu = analysis.cpu.find(frame.number);
    const double ns = cpu ? analysis.when_ran(frame).end_ns - cpu->first_submit_ns : 0;
    if (ns > 0) latencies.push_back(ns);
  }
  // A GL driver may run the work before any call that we see submits it.
  if (2 * latencies.size() <= sampled) return std::nullopt;
  return percentiles_of(std::move(latencies));
}

std::optional<int> refresh_rate(double period_ns) {
  for (const int hertz : {30, 50, 60, 72, 75, 90, 100, 120, 144, 165, 240}) {
    if (std::abs(period_ns * hertz / 1e9 - 1) < 0.01) return hertz;
  }
  return std::nullopt;
}

}  // namespace drawmeter::report
