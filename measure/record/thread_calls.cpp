#include "measure/record/thread_calls.h"

#include "measure/record/call_site.h"

namespace drawmeter {
namespace {

constexpr uint64_t long_call_ns = 100'000;
constexpr uint32_t most_short_lines = 256;  // For a thread and frame.

// Reading a thread's CPU time is a system call, so a call begins with a reading up to this old.
// Those that come in thousands, and seldom block, make do with an older one.
uint64_t oldest_reading_ns(CallKind kind) {
  if (kind == CallKind::record) return UINT64_MAX;  // Its CPU time is not read at all.
  const bool is_common =
      kind == CallKind::upload || kind == CallKind::submit || kind == CallKind::allocate;
  return is_common ? 5'000'000 : 100'000;
}

uint64_t load_shared(uint64_t& value) {
  return std::atomic_ref(value).load(std::memory_order_relaxed);
}

}  // namespace

uint64_t cpu_since(uint64_t start_ns, CpuReading before, CpuReading after) {
  if (start_ns < before.at_ns || start_ns > after.at_ns || after.cpu_ns < before.cpu_ns ||
      after.cpu_ns == ApiCall::unknown) {
    return ApiCall::unknown;
  }
  const uint64_t gap = start_ns - before.at_ns, span = after.at_ns - start_ns;
  const uint64_t worked = std::min(after.cpu_ns - before.cpu_ns, gap + span);
  const uint64_t least = worked - std::min(worked, gap), most = std::min(worked, span);
  return most - least > span / 10 ? ApiCall::unknown : least;
}

[[gnu::noinline]] CpuReading ThreadCalls::cpu_at(uint64_t ns) {
  if (cpu_.at_ns != ns) cpu_ = {ns, cpu_clock_.read().value_or(ApiCall::unknown)};
  return cpu_;
}

CallStart ThreadCalls::start(CallKind kind) {
  CallStart start{.state = board_.state.load(std::memory_order_relaxed), .thread = id_};
  if (!start.captured()) return start;
  start.ns = now_ns();
  start.cpu = start.ns - cpu_.at_ns > oldest_reading_ns(kind) ? cpu_at(start.ns) : cpu_;
  return start;
}

[[gnu::flatten]] void ThreadCalls::begin_call(const char* function, CallKind kind, uint64_t bytes) {
  in_call_ = true;
  loop_.interrupt();
  call_.function = function;
  call_.kind = kind;
  call_.bytes = bytes;
  call_.batches = 0;
  call_.cached = false;
  call_.shader_count = 0;
  began_ = start(kind);
}

[[gnu::flatten]] uint64_t ThreadCalls::end_call() {
  in_call_ = false;
  if (!began_.captured()) return 0;
  const uint64_t end_ns = now_ns();
  finish(began_, end_ns);
  return end_ns;
}

void ThreadCalls::end_timed_upload(uint64_t events, uint64_t end_ns, uint64_t tick) {
  if (end_ns == 0) return;
  loop_.note_timed({call_.function, began_.state, events}, call_.bytes, began_.ns, end_ns, tick);
  if (!last_sum_) loop_.interrupt();
}

void ThreadCalls::end_late_upload() {
  const uint64_t end_ns = now_ns();
  began_.ns = loop_.note_late(end_ns);
  finish(began_, end_ns);
}

// Recordings may overlap, or move between threads, but a thread's lines may not.
void ThreadCalls::end_recording(const CallStart& began, const char* function) {
  if (began.thread != id_ || !began.captured() || in_call_) return;
  begin_call(function, CallKind::record, 0);
  in_call_ = false;
  const CallStart from = began.ns < last_recording_end_.ns ? last_recording_end_ : began;
  last_recording_end_ = began_;
  if (!began_.captured()) last_recording_end_.ns = now_ns();
  if (from.captured()) finish(from, last_recording_end_.ns);
  last_recording_end_.cpu = cpu_;
}

void ThreadCalls::add_instant(ApiCall line) {
  line.start_ns = line.end_ns = in_call_ && began_.captured() ? began_.ns : now_ns();
  line.thread = id_;
  line.site = site();
  push(line);
}

bool ThreadCalls::add_if_roomy(const ApiCall& line) {
  if (lines_.is_half_full()) return false;
  push(line);
  return true;
}

void ThreadCalls::finish(const CallStart& began, uint64_t end_ns) {
  const uint64_t ns = end_ns - began.ns;
  last_sum_ = nullptr;
  if (ns >= long_call_ns || deserves_line(began) || !add_to_sum(began, ns)) add_line(began, end_ns);
}

[[gnu::noinline]] void ThreadCalls::add_line(const CallStart& began, uint64_t end_ns) {
  const bool is_long = end_ns - began.ns >= long_call_ns && call_.kind != CallKind::record;
  call_.start_ns = began.ns;
  call_.end_ns = end_ns;
  call_.cpu_ns = is_long ? cpu_since(began.ns, began.cpu, cpu_at(end_ns)) : ApiCall::unknown;
  call_.frame = began.frame();
  call_.thread = id_;
  call_.site = site();
  push(call_);
}

bool ThreadCalls::deserves_line(const CallStart& began) {
  const CallKind kind = call_.kind;
  const bool is_landmark = kind == CallKind::submit || kind == CallKind::acquire ||
                           kind == CallKind::present || call_.shader_count > 0;
  if (!is_landmark) return false;
  if (call_.function == first_use_call) return true;
  if (counted_frame_ != began.frame()) short_lines_ = 0;
  counted_frame_ = began.frame();
  // The rest of the ring is kept for long calls.
  return ++short_lines_ <= most_short_lines && !lines_.is_half_full();
}

bool ThreadCalls::add_to_sum(const CallStart& began, uint64_t ns) {
  return while_frame_lasts(began, [&] {
    for (size_t age = 0, size = sums_.size(); age < size; ++age) {
      Sum& sum = sums_.recent(age);
      if (sum.frame != began.frame()) break;
      if (sum.function != call_.function || sum.kind != call_.kind) continue;
      last_sum_ = &sum;
      return sum.add(ns, call_.bytes);
    }
    if (sums_.is_half_full()) board_.wake_collector();
    return sums_.push({call_.function, call_.kind, began.frame(), began.ns, ns, call_.bytes, 1});
  });
}

void ThreadCalls::push(const ApiCall& line) {
  if (!lines_.push(line)) ++board_.dropped;
  if (lines_.size() >= most_short_lines * 4) board_.wake_collector();
}

uint32_t ThreadCalls::site() {
  try {
    return board_.takes_stacks ? call_site(walker_) : 0;
  } catch (const std::bad_alloc&) {
    return 0;
  }
}

void ThreadCalls::end_thread() {
  last_name_ = os::thread_name();
  last_cpu_ns_ = cpu_clock_.read().value_or(0);
  ended_ = true;
}

void ThreadCalls::begin_taking(uint64_t frame) {
  lines_due_ = lines_.size();
  if (frame != no_frame) frame = std::min(frame, summing_frame_.load());
  const size_t sums = sums_.size();
  for (sums_due_ = 0; sums_due_ < sums && sums_.oldest(sums_due_).frame < frame;) ++sums_due_;
}

uint64_t ThreadCalls::take(uint64_t frame, Sink& sink) {
  for (; lines_due_ > 0 && lines_.oldest().frame <= frame; --lines_due_, lines_.pop()) {
    sink.note(CallLine{lines_.oldest()});
  }
  for (; sums_due_ > 0 && sums_.oldest().frame <= frame; --sums_due_, sums_.pop()) {
    Sum& sum = sums_.oldest();
    sink.note(CallLine{{.start_ns = sum.start_ns,
                        .end_ns = sum.start_ns + load_shared(sum.ns),
                        .cpu_ns = ApiCall::unknown,
                        .frame = sum.frame,
                        .bytes = load_shared(sum.bytes),
                        .summed = load_shared(sum.calls),
                        .thread = id_,
                        .function = sum.function,
                        .kind = sum.kind}});
  }
  return std::min(lines_due_ > 0 ? lines_.oldest().frame : no_frame,
                  sums_due_ > 0 ? sums_.oldest().frame : no_frame);
}

std::string ThreadCalls::name() const {
  if (ended_) return last_name_.data();
  return os::name_of_thread(id_).value_or(first_name_.data());
}

}  // namespace drawmeter
