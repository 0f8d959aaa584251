#include "measure/record/call_log.h"

#include <utility>

namespace drawmeter {
namespace {

constexpr size_t most_threads = 256, most_waiting_frames = 16384;
// Reading a thread's CPU time is a system call, which frames shorter than this would feel.
constexpr uint64_t short_frame_ns = 200'000;

}  // namespace

CallLog::CallLog(bool enabled, std::atomic<uint64_t>& dropped, std::function<void()> wake_collector)
    : board_{.dropped = dropped, .wake_collector = std::move(wake_collector)},
      enabled_(enabled),
      slot_([](void* pointer) {
        auto& thread = *static_cast<Thread*>(pointer);
        if (thread.known_as) *thread.known_as = nullptr;
        thread.end_thread();
      }) {}

void CallLog::start(uint64_t now_ns) {
  Thread* thread = enabled_ ? this_thread() : nullptr;
  frame_began_ns_ = now_ns;
  const std::lock_guard lock(mutex_);
  if (thread) thread->at_last_frame.at_ns = now_ns;
}

void CallLog::stop() {
  enabled_ = false;
  board_.state = CallBoard::off;
}

void CallLog::set_frame(uint64_t frame, bool captured, bool over) {
  board_.state = enabled_ && !over ? 2 * frame + captured : CallBoard::off;
}

CallLog::Thread* CallLog::add_thread() {
  const os::Undisturbed undisturbed;
  try {
    const std::lock_guard lock(mutex_);
    if (threads_.size() >= most_threads / 2) board_.wake_collector();
    if (threads_.size() < most_threads) {
      Thread& thread = *threads_.emplace_back(std::make_unique<Thread>(*this));
      thread.at_last_frame = thread.cpu_at(thread.now_ns());
      if (last_caller_ == 0) last_caller_ = thread.id();
      if (slot_.set(&thread)) return &thread;
      threads_.pop_back();
    }
  } catch (const std::bad_alloc&) {
    // Counted below.
  }
  board_.dropped += CallStart{board_.state}.captured();
  return nullptr;
}

CallLog::Thread* CallLog::begin_upload(KnownThread& known, const char* function, uint64_t bytes) {
  if (!known) known = this_thread();
  if (!known) return nullptr;
  known->known_as = &known;
  if (known->in_call()) return nullptr;
  known->begin_call(function, CallKind::upload, bytes);
  return known;
}

void CallLog::add_ended_frame(Thread& thread, uint64_t end_ns) {
  add_frame(*std::exchange(thread.ended_frame, std::nullopt), &thread, thread.call().function,
            end_ns != 0 ? end_ns : thread.now_ns());
}

void CallLog::end_frame(uint64_t frame, bool captured, bool at_return) {
  if (!is_on()) return;
  auto* thread = static_cast<Thread*>(slot_.get());
  const bool in_call = thread && thread->in_call();
  std::optional<FrameEnd> end = FrameEnd{frame, captured};
  if (in_call && at_return) std::swap(end, thread->ended_frame);
  if (!end) return;
  add_frame(*end, thread, in_call ? thread->call().function : "",
            thread ? thread->now_ns() : os::now_ns());
}

// A frame that is not captured only tells where the next begins.
void CallLog::add_frame(FrameEnd end, Thread* caller, const char* function, uint64_t now_ns) {
  if (!enabled_) return;  // In the child of a fork, the mutex may be held for ever.
  if (caller) last_caller_.store(caller->id(), std::memory_order_relaxed);
  uint64_t start_ns = frame_began_ns_;
  while (start_ns < now_ns && !frame_began_ns_.compare_exchange_weak(start_ns, now_ns)) {
  }
  const CallStart next{board_.state};
  if (!end.captured && next.frame() > end.frame && !next.captured()) return;
  const ApiCall frame{.start_ns = start_ns,
                      .end_ns = std::max(now_ns, start_ns),
                      .cpu_ns = ApiCall::unknown,
                      .frame = end.frame,
                      .thread = caller ? caller->id() : last_caller_.load(),
                      .function = function,
                      .kind = CallKind::frame};
  const uint64_t since_reading_ns = frame.end_ns - threads_read_ns_;
  const bool reads = caller ? caller->reads_at_end_of(frame.end_ns - start_ns, since_reading_ns)
                            : since_reading_ns >= short_frame_ns;
  if (!reads && (!end.captured || (caller && caller->add_if_roomy(frame)))) return;

  const os::Undisturbed undisturbed;
  const std::lock_guard lock(mutex_);
  CallLine line{frame};
  try {
    if (reads) read_threads(line, caller);
    if (!end.captured) return;
    if (caller) line.ready_ns = caller->time_without_core(line.call);
    if (frames_.size() >= most_waiting_frames / 4) board_.wake_collector();
    if (frames_.size() < most_waiting_frames) return frames_.push_back(std::move(line));
  } catch (const std::bad_alloc&) {
    // Counted below.
  }
  board_.dropped += end.captured;
}

// A short frame's CPU time needs a reading at both its ends, so some readings come in pairs.
bool CallLog::Thread::reads_at_end_of(uint64_t frame_ns, uint64_t since_reading_ns) {
  if (std::exchange(reads_next_frame, false)) return true;
  if (since_reading_ns < short_frame_ns) return false;
  reads_next_frame = frame_ns < short_frame_ns && ++short_readings % 8 == 1;
  return true;
}

// Else a busy machine would look like a thread that sleeps. Reading it takes three system calls, so
// an ordinary frame gets its part of the latest reading, and only a long one has its own.
uint64_t CallLog::Thread::time_without_core(const ApiCall& frame) {
  constexpr uint64_t period_ns = 200'000'000, long_by_ns = 15'000'000;
  const uint64_t length_ns = frame.end_ns - frame.start_ns, since_ns = frame.end_ns - ready_read_ns;
  const bool is_long = length_ns > usual_frame_ns * 3 / 2 + long_by_ns;
  usual_frame_ns = (7 * usual_frame_ns + length_ns) / 8;
  double ns = ready_share * static_cast<double>(length_ns);
  if (is_long || since_ns >= period_ns) {
    const uint64_t before_ns =
        std::exchange(ready_ns, os::time_without_core_ns().value_or(ready_ns));
    const auto waited_ns = static_cast<double>(ready_ns - before_ns);
    if (std::exchange(ready_read_ns, frame.end_ns) == 0) return 0;
    if (!is_long) ready_share = waited_ns / static_cast<double>(since_ns);
    ns = waited_ns - ready_share * static_cast<double>(since_ns - std::min(since_ns, length_ns));
  }
  return static_cast<uint64_t>(std::clamp(ns, 0.0, static_cast<double>(length_ns)));
}

void CallLog::read_threads(CallLine& line, Thread* caller) {
  const uint64_t start_ns = line.call.start_ns, end_ns = line.call.end_ns;
  // From an older reading only a thread that never slept could be told, which is no fair sample.
  const bool tells =
      threads_read_ns_.exchange(end_ns) == start_ns || end_ns - start_ns >= short_frame_ns;
  std::vector<ThreadTime> departed = std::exchange(departed_, {});
  if (tells) line.other_threads = std::move(departed);
  for (const auto& thread : threads_) {
    const auto cpu_ns = thread.get() == caller ? thread->cpu_at(end_ns).cpu_ns : thread->cpu_ns();
    if (!cpu_ns) continue;
    const CpuReading now{end_ns, *cpu_ns}, before = std::exchange(thread->at_last_frame, now);
    if (!tells) continue;
    if (thread->id() == line.call.thread) {
      line.call.cpu_ns = cpu_since(start_ns, before, now);
      continue;
    }
    // A thread is known only from its first call on.
    const uint64_t worked = cpu_since(std::max(start_ns, before.at_ns), before, now);
    if (worked != 0 && worked != ApiCall::unknown) {
      line.other_threads.push_back({thread->id(), worked});
    }
  }
}

CallStart CallLog::begin_recording() {
  Thread* thread = is_on() ? this_thread() : nullptr;
  return thread && !thread->in_call() ? thread->start(CallKind::record) : CallStart{};
}

void CallLog::end_recording(const CallStart& began, const char* function) {
  if (Thread* thread = is_on() ? this_thread() : nullptr) thread->end_recording(began, function);
}

void CallLog::note_batches(uint64_t first, uint64_t count) {
  auto* thread = static_cast<Thread*>(slot_.get());
  if (!thread || !thread->in_call()) return;
  thread->call().first_batch = first;
  thread->call().batches = static_cast<uint32_t>(count);
}

void CallLog::note_first_use(const ShaderSet& shaders, uint64_t frame) {
  ApiCall line{.cpu_ns = ApiCall::unknown,
               .frame = frame,
               .function = first_use_call,
               .kind = CallKind::compile};
  line.add_shaders(shaders.hashes);
  if (Thread* thread = enabled_ ? this_thread() : nullptr) thread->add_instant(line);
}

void CallLog::take(bool everything, Sink& sink) {
  const uint64_t state = board_.state;
  const uint64_t frame = everything || state == CallBoard::off ? Thread::no_frame : state / 2;
  std::vector<Thread*> threads, ended;
  std::unique_lock lock(mutex_);
  for (const auto& thread : threads_) threads.push_back(thread.get());
  taken_frames_.swap(frames_);
  lock.unlock();

  // A thread may be named at any time.
  const bool names_due = everything || os::now_ns() >= names_due_ns_;
  if (names_due) names_due_ns_ = os::now_ns() + 1'000'000'000;
  for (Thread* thread : threads) {
    const bool has_ended = thread->has_ended();
    if (has_ended) ended.push_back(thread);
    thread->begin_taking(has_ended ? Thread::no_frame : frame);
    if (names_due || has_ended || !thread->name_sent) {
      const std::string name = thread->name();
      if (std::exchange(thread->name_sent, name) != name)
        sink.note(ThreadNamed{thread->id(), name});
    }
  }
  take_in_order(std::move(threads), sink);
  for (const Thread* thread : ended) remove_thread(*thread);
}

// Each source is in the order of its frames, but for a line that was long in the making.
void CallLog::take_in_order(std::vector<Thread*> threads, Sink& sink) {
  auto line = taken_frames_.begin();
  for (uint64_t frame = 0, next = 0; next != Thread::no_frame; frame = next) {
    for (; line != taken_frames_.end() && line->call.frame <= frame; ++line) {
      sink.note(std::move(*line));
    }
    next = line != taken_frames_.end() ? line->call.frame : Thread::no_frame;
    std::erase_if(threads, [&](Thread* thread) {
      const uint64_t its_next = thread->take(frame, sink);
      next = std::min(next, its_next);
      return its_next == Thread::no_frame;
    });
  }
  taken_frames_.clear();
}

void CallLog::remove_thread(const Thread& thread) {
  const std::lock_guard lock(mutex_);
  const uint64_t cpu_ns = thread.cpu_ns().value_or(0), before = thread.at_last_frame.cpu_ns;
  if (cpu_ns > before && departed_.size() < most_threads) {
    departed_.push_back({thread.id(), cpu_ns - before});
  }
  std::erase_if(threads_, [&](const auto& one) { return one.get() == &thread; });
}

}  // namespace drawmeter
