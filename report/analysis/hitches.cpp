#include "report/analysis/hitches.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "report/analysis/call_sites.h"
#include "report/common/text.h"

namespace drawmeter::report {
namespace {

// Where a frame's time goes on the thread that ends it: the kinds of call, and then these.
enum Part : uint8_t { in_first_use = call_kind_names.size(), working, asleep, parts };
using Parts = std::array<double, parts>;

Parts parts_of(const CpuFrame& frame) {
  const ThreadTime& main = frame.main();
  Parts ns{};
  std::ranges::copy(main.by_kind, ns.begin());
  ns[static_cast<size_t>(CallKind::record)] = 0;
  ns[in_first_use] = main.first_use_ns;
  if (!frame.has_cpu_time()) return ns;
  ns[working] = frame.working_ns(main) + frame.without_core_ns(main);
  ns[asleep] = frame.asleep_ns(main);
  return ns;
}

constexpr double late_ratio = 1.8;

// The medians of the frames that a frame is held against.
struct Usual {
  double period_ns = 0;
  double late_from_ns = INFINITY;
  double gpu_ns = 0;
  double events = 0;
  std::optional<double> detail_ns;  // With `every`, what measuring adds to a detailed frame.
  Parts parts{};
  std::map<uint64_t, double> cpu_ns;  // By thread.

  void take_cpu_side(const std::vector<const CpuFrame*>& frames) {
    std::array<std::vector<double>, Part::parts> by_part;
    std::map<uint64_t, std::vector<double>> by_thread;
    StandIns stand_ins;
    for (const CpuFrame* frame : frames) stand_ins.offer(*frame);
    for (const CpuFrame* frame : frames) {
      const Parts own = parts_of(*frame);
      for (size_t i = 0; i < working; ++i) by_part[i].push_back(own[i]);
      const CpuFrame* like = stand_ins.of(*frame);
      if (!like) continue;
      const Parts likely = parts_of(*like);
      for (const Part part : {working, asleep}) by_part[part].push_back(likely[part]);
      for (const ThreadTime& time : like->threads) {
        if (!std::isnan(time.cpu_ns)) by_thread[time.thread].push_back(time.cpu_ns);
      }
    }
    for (size_t i = 0; i < parts.size(); ++i) parts[i] = median(by_part[i]);
    for (auto& [thread, ns] : by_thread) {
      ns.resize(by_part[working].size());  // A thread that did nothing is not listed.
      cpu_ns[thread] = median(ns);
    }
  }
};

struct Finding {
  Cause cause;
  std::string detail;
};

std::string against(double ns, double usual_ns) {
  return usual_ns < 1000 ? format_ns(ns)
                         : fmt::format("{}, against {}", format_ns(ns), format_ns(usual_ns));
}

std::string describe_call(const Call& call, const Analysis& analysis) {
  std::string what = call.bytes > 0 ? format_scaled(call.bytes, "B") : "";
  if (call.kind != CallKind::submit) append_part(what, ", ", shortened(call.name, 120));
  return (what.empty() ? call.function : fmt::format("{} ({})", call.function, what)) +
         describe_call_site(analysis.legends(), call);
}

Cause cause_of(CallKind kind) {
  switch (kind) {
    case CallKind::compile:
      return Cause::compile;
    case CallKind::allocate:
      return Cause::allocate;
    case CallKind::upload:
      return Cause::upload;
    case CallKind::readback:
      return Cause::readback;
    case CallKind::acquire:
    case CallKind::present:
      return Cause::present;
    default:
      return Cause::wait;
  }
}

class HitchFinder {
 public:
  explicit HitchFinder(const Analysis& analysis) : analysis_(analysis), cpu_(analysis.cpu) {
    const auto option = analysis.sidecar ? analysis.sidecar->option("hitch") : std::nullopt;
    if (const auto time = parse_time(option.value_or(""))) limit_ns_ = time->count();
  }

  std::vector<Hitch> take() && {
    if ((analysis_.frameless && !limit_ns_) || analysis_.frame_step > 1) return {};
    // With `hitch`, the frames are no fair sample of any phase.
    std::map<std::pair<size_t, uint32_t>, std::vector<const Frame*>> alike;
    size_t phase = 0;
    for (const Frame& frame :
         std::span(analysis_.frames).subspan(limit_ns_ ? 0 : analysis_.warm_up_frames)) {
      while (!limit_ns_ && frame.number > analysis_.phases[phase].range.last) ++phase;
      alike[{phase, frame.window}].push_back(&frame);
    }
    for (const auto& [key, frames] : alike) find_among(frames);
    std::vector<Hitch> hitches;
    for (auto& [number, hitch] : hitches_) hitches.push_back(std::move(hitch));
    std::ranges::stable_sort(hitches, std::greater(), &Hitch::period_ns);
    return hitches;
  }

 private:
  // Frame 0 holds the program's loading.
  const CpuFrame* cpu_of(const Frame& frame) const {
    return frame.number > 0 ? cpu_.find(frame.number) : nullptr;
  }

  std::optional<double> length_of(const Frame& frame) const {
    if (const CpuFrame* cpu = cpu_of(frame)) return cpu->ns();
    return frame.elapsed_ns();
  }

  Usual usual_of(const std::vector<const Frame*>& frames) const {
    const size_t most_compared = std::min<size_t>(cpu_.sample_size, 100'000);
    std::vector<double> periods, gpu, events;
    std::vector<const CpuFrame*> sampled;
    for (const Frame* frame : frames) {
      if (!is_in_sample(frame->number, most_compared, frames.size())) continue;
      const std::optional<double> ns = length_of(*frame);
      if (limit_ns_ && std::max(ns.value_or(0), frame->gpu_ns) > limit_ns_) continue;
      if (ns) periods.push_back(*ns);
      gpu.push_back(frame->gpu_ns);
      events.push_back(frame->events);
      const CpuFrame* cpu = cpu_of(*frame);
      if (cpu && cpu->is_sampled) sampled.push_back(cpu);
    }
    Usual usual{.period_ns = median(periods), .gpu_ns = median(gpu), .events = median(events)};
    usual.take_cpu_side(sampled);
    std::ranges::sort(periods);
    if (limit_ns_) {
      usual.late_from_ns = *limit_ns_;
    } else if (periods.size() >= 4) {
      // A missed refresh doubles a frame. Less than 15 ms is hardly seen, and is often the
      // scheduler.
      usual.late_from_ns = std::max({late_ratio * usual.period_ns, usual.period_ns + 15e6,
                                     1.5 * periods[(periods.size() - 1) * 3 / 4]});
    }
    if (analysis_.picks_frames() && !limit_ns_) usual.detail_ns = cost_of_detail(frames, usual);
    return usual;
  }

  // What three quarters of the detailed frames take beyond the usual, if they are enough to tell.
  std::optional<double> cost_of_detail(const std::vector<const Frame*>& frames,
                                       const Usual& usual) const {
    std::vector<double> added;
    for (const Frame* frame : frames) {
      if (!frame->is_detailed) continue;
      added.push_back(std::max(
          {0.0, frame->gpu_ns - usual.gpu_ns, length_of(*frame).value_or(0) - usual.period_ns}));
    }
    if (added.size() < 3) return std::nullopt;
    std::ranges::sort(added);
    return added[added.size() / 4];
  }

  void find_among(const std::vector<const Frame*>& frames) {
    usual_ = usual_of(frames);
    for (size_t i = 0; i < frames.size(); ++i) {
      const Frame& frame = *frames[i];
      const double period_ns = std::max(frame.elapsed_ns().value_or(0), frame.gpu_ns);
      const bool is_late = period_ns > usual_.late_from_ns;
      const CpuFrame* cpu = cpu_of(frame);
      if (cpu && cpu->ns() > usual_.late_from_ns) {
        explain(*cpu, frame, frames.front()->number);
      } else if (is_late && gpu_growth_ns(frame) >= (period_ns - usual_.period_ns) / 2) {
        add(frame, period_ns, gpu_finding(frame));
      } else if (is_late && !cpu && frame.elapsed_ns() && !(i > 0 && cpu_of(*frames[i - 1]))) {
        add(frame, period_ns,
            {Cause::unknown,
             frame.stalled_ns > 0
                 ? "Its rows may hold the CPU's time, and the capture has no CPU side for it."
                 : fmt::format("The GPU was idle for {}, and the capture has no CPU side for it.",
                               format_ns(period_ns - frame.gpu_ns))});
      }
    }
  }

  double gpu_growth_ns(const Frame& frame) const {
    return frame.gpu_ns - frame.stalled_ns - usual_.gpu_ns;
  }

  void add(const Frame& frame, double period_ns, Finding finding) {
    if (analysis_.picks_frames() && frame.is_detailed) {
      if (!usual_.detail_ns) {
        finding.detail += " It was measured in detail, which takes time too.";
      } else if (period_ns <= std::max(usual_.late_from_ns + *usual_.detail_ns,
                                       late_ratio * (usual_.period_ns + *usual_.detail_ns))) {
        return;
      }
    }
    Hitch hitch{frame.number, period_ns, usual_.period_ns, finding.cause,
                std::move(finding.detail)};
    const CpuFrame* cpu = cpu_.find(frame.number);
    if (analysis_.sidecar && analysis_.sidecar->start_ns > 0 && (cpu || analysis_.when)) {
      hitch.since_start_ns =
          std::max(0.0, (cpu ? cpu->start_ns : analysis_.when_ran(frame).start_ns) -
                            analysis_.sidecar->start_ns);
    }
    hitches_.try_emplace(frame.number, std::move(hitch));
  }

  void explain(const CpuFrame& cpu, const Frame& late, uint64_t first_of_phase) {
    const double growth_ns = cpu.ns() - usual_.period_ns;
    Parts grown = parts_of(cpu);
    for (size_t i = 0; i < parts; ++i) grown[i] -= usual_.parts[i];
    const size_t part = std::ranges::max_element(grown) - grown.begin();
    // Slow GPU work holds up a later wait, and a software renderer does some of it in the draw.
    constexpr uint64_t most_in_flight = 3;
    const auto is = [&](auto... kinds) { return ((part == static_cast<size_t>(kinds)) || ...); };
    const bool waits = is(CallKind::wait, CallKind::acquire, CallKind::present, CallKind::submit,
                          CallKind::readback);
    for (size_t back = 0;
         (waits || is(working)) && back <= static_cast<size_t>(&late - analysis_.frames.data());
         ++back) {
      const Frame& frame = *(&late - back);
      if (cpu.number - frame.number > (waits ? most_in_flight : 0)) break;
      const auto taken = hitches_.find(frame.number);
      // A frame that was waited for already cannot hold up another.
      if (back > 0 && taken != hitches_.end() && length_of(frame) > usual_.late_from_ns) break;
      if (frame.number < first_of_phase && taken == hitches_.end()) continue;
      if (gpu_growth_ns(frame) >= growth_ns / 2) return add(frame, cpu.ns(), gpu_finding(frame));
    }
    // What a driver compiles at first use is spread over the draws and the submit.
    const double first_use_ns =
        grown[in_first_use] + std::max(0.0, grown[static_cast<size_t>(CallKind::submit)]);
    if (cpu.first_uses > 0 && first_use_ns >= std::max(grown[part], 0.4 * growth_ns)) {
      return add(
          late, cpu.ns(),
          {Cause::first_use,
           fmt::format("{}: the calls that draw with and submit them took {} more than usual.",
                       first_use_of(cpu.first_uses, &cpu), format_ns(first_use_ns))});
    }
    Finding finding = cpu_finding(cpu, part, grown[part]);
    if (grown[part] < 0.4 * growth_ns) {
      finding = {Cause::unknown, grown[part] < 0.1 * growth_ns
                                     ? "Nothing that is recorded grew by much."
                                     : "No one thing explains it. The largest: " + finding.detail};
    }
    add(late, cpu.ns(), std::move(finding));
  }

  // Of the long calls that end in the frame.
  template <class Wanted>
  const Call* longest_call(const CpuFrame& frame, const Wanted& wanted) const {
    const Call* longest = nullptr;
    auto call = std::ranges::upper_bound(cpu_.long_calls, frame.start_ns, {}, &Call::end_ns);
    for (; call != cpu_.long_calls.end() && call->end_ns <= frame.end_ns; ++call) {
      if (wanted(*call) && (!longest || call->overlap_ns(frame) > longest->overlap_ns(frame)))
        longest = &*call;
    }
    return longest;
  }

  // It names the costliest where the calls took time, as in GL, and else the first.
  std::string first_use_of(uint32_t count, const CpuFrame* cpu) const {
    std::string text = count == 1 ? "First use of a set of shaders"
                                  : fmt::format("First use of {} sets of shaders", count);
    if (!cpu || cpu->first_used.empty()) return text;
    const Call* call = longest_call(*cpu, [](const Call& one) { return one.is_first_use(); });
    return fmt::format("{} ({}{}{})", text, call ? call->name : cpu->first_used,
                       call ? describe_call_site(analysis_.legends(), *call) : "",
                       count > 1 ? ", ..." : "");
  }

  std::string thread(uint64_t id) const {
    return "T" + thread_title(analysis_.sidecar, id).substr(1);
  }

  // What another thread did while this one could not go on.
  std::optional<Finding> other_threads_finding(const CpuFrame& cpu, double grown_ns) const {
    const Call* call = longest_call(cpu, [&](const Call& one) {
      return one.thread != cpu.main().thread && cause_of(one.kind) != Cause::wait &&
             cause_of(one.kind) != Cause::present;
    });
    const std::string waiter = thread_title(analysis_.sidecar, cpu.main().thread);
    if (call && call->overlap_ns(cpu) >= 0.7 * grown_ns) {
      return Finding{call->is_first_use() ? Cause::first_use : cause_of(call->kind),
                     fmt::format("{} spent {} in {}, while {} was blocked.", thread(call->thread),
                                 format_ns(call->ns()), describe_call(*call, analysis_), waiter)};
    }
    for (const ThreadTime& time : std::span(cpu.threads).subspan(1)) {
      const double usual_ns =
          usual_.cpu_ns.contains(time.thread) ? usual_.cpu_ns.at(time.thread) : 0;
      // A thread that always works does more in any longer frame.
      if (usual_ns > 0.7 * usual_.period_ns || !(time.cpu_ns - usual_ns >= 0.7 * grown_ns))
        continue;
      return Finding{Cause::cpu,
                     fmt::format("{} worked for {}, while {} was blocked.", thread(time.thread),
                                 against(time.cpu_ns, usual_ns), waiter)};
    }
    return std::nullopt;
  }

  Finding cpu_finding(const CpuFrame& cpu, size_t part, double grown_ns) const {
    const ThreadTime& main = cpu.main();
    const double ns = grown_ns + usual_.parts[part];
    const std::string times = against(ns, usual_.parts[part]);
    if (part == asleep || part == static_cast<size_t>(CallKind::wait)) {
      if (auto finding = other_threads_finding(cpu, grown_ns)) return *finding;
    }
    if (part == asleep) {
      return {Cause::sleep,
              fmt::format("{} was off the CPU and outside the timed calls for {}: a sleep, a "
                          "disk, a lock or the scheduler.",
                          thread(main.thread), times)};
    }
    if (part == working) {
      const double recording_ns = main.in(CallKind::record), ready_ns = cpu.without_core_ns(main);
      if (ready_ns > 0.1 * ns) {
        return {Cause::cpu, fmt::format("{} worked for {} and waited for a free core for {}; both "
                                        "together usually take {}.",
                                        thread(main.thread), format_ns(ns - ready_ns),
                                        format_ns(ready_ns), format_ns(usual_.parts[part]))};
      }
      return {Cause::cpu,
              fmt::format("{} worked for {}, in its own code or in calls that are not timed{}.",
                          thread(main.thread), times,
                          recording_ns > ns / 2
                              ? fmt::format("; it was recording for {}", format_ns(recording_ns))
                              : "")};
    }
    if (part == in_first_use)
      return {Cause::first_use,
              fmt::format("{} took {}.", first_use_of(cpu.first_uses, &cpu), times)};
    const auto kind = static_cast<CallKind>(part);
    const Call* call = longest_call(cpu, [&](const Call& one) {
      return one.thread == main.thread && one.kind == kind && !one.is_first_use();
    });
    const bool works =
        kind == CallKind::submit && call && call->cpu_ns.value_or(call->ns()) > call->ns() / 2;
    const Cause cause = works ? Cause::cpu : cause_of(kind);
    if (call && call->ns() > 0.9 * ns) {
      return {cause, fmt::format("{} took {}.", describe_call(*call, analysis_),
                                 against(call->ns(), usual_.parts[part]))};
    }
    return {cause,
            fmt::format("Calls to {} took {}{}.",
                        kind == CallKind::readback ? "read back" : name_of(kind), times,
                        call ? fmt::format("; the largest part was {}, at {}",
                                           describe_call(*call, analysis_), format_ns(call->ns()))
                             : "")};
  }

  // Rows know a first use only if none of the program's frames is missing.
  bool has_all_frames() const {
    return analysis_.growth.first_frame <= 1 && !limit_ns_ && !analysis_.has_option("control") &&
           !analysis_.picks_frames();
  }

  Finding gpu_finding(const Frame& frame) const {
    const std::string times = against(frame.gpu_ns, usual_.gpu_ns);
    const double growth_ns = gpu_growth_ns(frame);
    const CpuFrame* cpu = cpu_.find(frame.number);
    const auto found = analysis_.growth.new_shaders.find(frame.number);
    const NewShaders shaders =
        found == analysis_.growth.new_shaders.end() ? NewShaders{} : found->second;
    const uint32_t first_uses = cpu ? cpu->first_uses : has_all_frames() ? shaders.count : 0;
    const bool holds_growth = shaders.ns >= growth_ns / 2;
    const bool is_coarse = frame.flags & flag::tiled || frame.events > frame.rows;
    const bool stays_slow = holds_growth && shaders.next_ns >= shaders.ns / 2;
    if (first_uses > 0 && (holds_growth || is_coarse) && !stays_slow) {
      return {Cause::first_use,
              fmt::format("{}, which a driver may compile only then: the GPU time was {}.{}",
                          first_use_of(first_uses, cpu), times,
                          holds_growth && !shaders.next_ns
                              ? " They are not used again, so it may also be their own cost."
                              : "")};
    }
    std::string text = fmt::format("The GPU time was {}", times);
    if (frame.events > 1.5 * usual_.events && usual_.events > 0) {
      text +=
          fmt::format(", in {} events, against {:.0f}", with_commas(frame.events), usual_.events);
    }
    if (!frame.is_detailed)
      return {Cause::gpu, text + ". The frame is not detailed, so what grew is unknown."};
    const auto spike = analysis_.growth.spikes.find(frame.number);
    if (spike == analysis_.growth.spikes.end() ||
        spike->second.ns - spike->second.usual_ns < growth_ns / 4)
      return {Cause::gpu, text + '.'};
    const Site& site = *spike->second.site;
    if (is_coarse && !site.target.empty()) {
      return {Cause::gpu,
              fmt::format("{}. It grew in a pass to {}.", text, shortened(site.target, 80))};
    }
    return {Cause::gpu, fmt::format("{}. Work like {} took {}.", text, short_title(site),
                                    against(spike->second.ns, spike->second.usual_ns))};
  }

  const Analysis& analysis_;
  const CpuSide& cpu_;
  std::optional<double> limit_ns_;
  Usual usual_;
  std::map<uint64_t, Hitch> hitches_;
};

}  // namespace

std::vector<Hitch> hitches_of(const Analysis& analysis) { return HitchFinder(analysis).take(); }

}  // namespace drawmeter::report
