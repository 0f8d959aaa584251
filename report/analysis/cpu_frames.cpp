#include "report/analysis/cpu_frames.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "report/read/numbers.h"

namespace drawmeter::report {
namespace {

ThreadTime& time_of(CpuFrame& frame, uint64_t thread) {
  const auto found = std::ranges::find(frame.threads, thread, &ThreadTime::thread);
  return found != frame.threads.end() ? *found : frame.threads.emplace_back(ThreadTime{thread});
}

// The line's name lists the other threads' CPU time, as "TID:NS TID:NS", and "ready:NS".
void add_frame_line(CpuFrame& frame, const Call& line) {
  static_cast<TimeSpan&>(frame) = line;
  for (std::string_view rest = line.name; !rest.empty();) {
    const std::string_view item = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(rest.size(), item.size() + 1));
    const size_t colon = item.find(':');
    uint64_t thread = 0, ns = 0;
    if (colon == item.npos || !read_digits(item.substr(colon + 1), ns)) continue;
    if (read_digits(item.substr(0, colon), thread)) time_of(frame, thread).cpu_ns = ns;
    if (item.substr(0, colon) == ready_word) time_of(frame, line.thread).ready_ns = ns;
  }
  ThreadTime& own = time_of(frame, line.thread);
  own.cpu_ns = line.cpu_ns.value_or(NAN);
  std::swap(own, frame.threads.front());
}

void add_call(CpuFrame& frame, const Call& call, std::set<std::string>& functions) {
  ThreadTime& time = time_of(frame, call.thread);
  if (call.is_first_use() && frame.first_uses++ == 0) frame.first_used = call.name;
  (call.is_first_use() ? time.first_use_ns : time.by_kind[static_cast<size_t>(call.kind)]) +=
      call.ns();
  if (call.kind == CallKind::record) return;
  if (call.kind == CallKind::submit || call.kind == CallKind::present) {
    frame.first_submit_ns = std::min(frame.first_submit_ns, call.start_ns);
  }
  const bool only_waits = call.kind == CallKind::wait || call.kind == CallKind::acquire;
  const double off_cpu_ns =
      std::max(0.0, call.ns() - call.cpu_ns.value_or(only_waits ? 0 : call.ns()));
  const double waiting_ns = only_waits ? call.ns() : off_cpu_ns;
  time.off_cpu_ns += off_cpu_ns;
  time.waiting_ns += waiting_ns;
  if (waiting_ns <= time.blocker_ns) return;
  time.blocker_ns = waiting_ns;
  time.blocker_kind = call.kind;
  time.blocker = &*functions.insert(call.function).first;
}

}  // namespace

double ThreadTime::in_calls_ns() const {
  return std::accumulate(by_kind.begin(), by_kind.end(), double{first_use_ns}) -
         in(CallKind::record);
}

const ThreadTime* CpuFrame::find(uint64_t thread) const {
  const auto found = std::ranges::find(threads, thread, &ThreadTime::thread);
  return found == threads.end() ? nullptr : &*found;
}

double CpuFrame::working_ns(const ThreadTime& time) const {
  const double outside_ns = std::max(0.0, ns() - time.in_calls_ns());
  return std::clamp(time.cpu_ns - (time.in_calls_ns() - time.off_cpu_ns), 0.0, outside_ns);
}

// A thread waits for a core about where it works.
double CpuFrame::without_core_ns(const ThreadTime& time) const {
  const double work_ns = working_ns(time);
  return std::min(time.ready_ns * work_ns / std::max(time.cpu_ns, 1.0F),
                  std::max(0.0, ns() - time.in_calls_ns()) - work_ns);
}

double CpuFrame::asleep_ns(const ThreadTime& time) const {
  return std::max(0.0, ns() - time.in_calls_ns()) - working_ns(time) - without_core_ns(time);
}

void StandIns::offer(const CpuFrame& frame) {
  if (frame.has_cpu_time()) by_length_.emplace(frame.ns(), &frame);
}

const CpuFrame* StandIns::of(const CpuFrame& frame) const {
  if (frame.has_cpu_time()) return &frame;
  const auto longer = by_length_.lower_bound(frame.ns());
  const double above = longer == by_length_.end() ? INFINITY : longer->first / frame.ns();
  const double below =
      longer == by_length_.begin() ? INFINITY : frame.ns() / std::prev(longer)->first;
  if (std::min(above, below) > 2) return nullptr;
  return (above < below ? longer : std::prev(longer))->second;
}

const CpuFrame* CpuSide::find(uint64_t number) const {
  const auto found = std::ranges::lower_bound(frames, number, {}, &CpuFrame::number);
  return found != frames.end() && found->number == number ? &*found : nullptr;
}

const CpuFrame* CpuSide::find_sampled(uint64_t number) const {
  const CpuFrame* frame = find(number);
  return frame && frame->is_sampled ? frame : nullptr;
}

CpuSide read_cpu_side(const std::string& capture_path, const std::optional<Sidecar>& sidecar,
                      FrameRange selected, std::span<const TimeSpan> spans, const CaptureText* text,
                      const CpuFilter& filter) {
  constexpr double long_ns = 1e6;
  CpuSide side{.functions = std::make_shared<std::set<std::string>>()};
  // A thread's lines may come a while after its frame's own.
  constexpr size_t most_open = 4096;
  std::map<uint64_t, CpuFrame> frames;
  std::multimap<double, Call> long_calls;  // By their ends.
  const auto close_oldest = [&] {
    CpuFrame frame = std::move(frames.extract(frames.begin()).mapped());
    // The last frame may never have ended.
    if (frame.ns() == 0) return;
    const CpuInterest interest = filter ? filter(frame) : CpuInterest{};
    while (!long_calls.empty() && long_calls.begin()->first <= frame.end_ns) {
      const auto call = long_calls.extract(long_calls.begin());
      if (interest.may_be_late) side.long_calls.push_back(std::move(call.mapped()));
    }
    frame.is_sampled = interest.is_sampled;
    const auto overlaps = [&](const TimeSpan& span) { return frame.overlap_ns(span) > 0; };
    if (interest.is_sampled || interest.may_be_late || std::ranges::any_of(spans, overlaps))
      side.frames.push_back(std::move(frame));
  };
  const auto take = [&](const Call& call) {
    const auto touches = [&](const TimeSpan& span) {
      return call.start_ns <= span.end_ns && call.end_ns >= span.start_ns;
    };
    const bool is_frame = call.kind == CallKind::frame;
    if (!is_frame && !call.is_summed() && std::ranges::any_of(spans, touches)) {
      side.calls_asked.push_back(call);
    }
    if (!selected.holds(call.frame)) return;
    if (filter && frames.size() > most_open) close_oldest();
    CpuFrame& frame = frames[call.frame];
    frame.number = call.frame;
    if (is_frame) return add_frame_line(frame, call);
    add_call(frame, call, *side.functions);
    if (call.ns() >= long_ns && call.kind != CallKind::record)
      long_calls.emplace(call.end_ns, call);
  };
  side.warnings = read_calls(capture_path, sidecar, take, text);
  while (!frames.empty()) close_oldest();
  std::ranges::stable_sort(side.frames, {}, &CpuFrame::number);
  std::ranges::stable_sort(side.long_calls, {}, &Call::end_ns);
  return side;
}

std::string thread_title(const std::optional<Sidecar>& sidecar, uint64_t thread) {
  if (!sidecar || !sidecar->threads.contains(thread)) return fmt::format("thread {}", thread);
  const std::string& name = sidecar->threads.at(thread);
  const bool is_shared = std::ranges::count(sidecar->threads, name, [](const auto& one) {
                           return std::string_view(one.second);
                         }) > 1;
  return is_shared ? fmt::format("thread '{}' ({})", name, thread)
                   : fmt::format("thread '{}'", name);
}

}  // namespace drawmeter::report
