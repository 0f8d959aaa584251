// The CPU's side of the frames: the calls that take time on every thread, and the threads' CPU
// time.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "measure/model/shader_set.h"
#include "measure/model/sink.h"
#include "measure/record/thread_calls.h"

namespace drawmeter {

// Any thread may call any function. It locks and allocates only for a thread's first call and at
// the end of a frame that has its threads read, and counts as dropped what it has no room for.
class CallLog {
  struct Thread;

 public:
  // A thread-local variable in which the log keeps that thread's part until the thread ends, since
  // looking it up would double the cost of an untimed upload. Its owner clears it for another log.
  using KnownThread = Thread*;

  CallLog(bool enabled, std::atomic<uint64_t>& dropped, std::function<void()> wake_collector);

  bool is_on() const { return board_.state.load(std::memory_order_relaxed) != CallBoard::off; }
  // Before start(), for the option `stacks`.
  void take_stacks() { board_.takes_stacks = true; }
  // Frame 0 begins.
  void start(uint64_t now_ns);
  void stop();
  // No frame will be captured any more if `over`.
  void set_frame(uint64_t frame, bool captured, bool over);
  // With `at_return`, the frame lasts until the timed call that is under way returns.
  void end_frame(uint64_t frame, bool captured, bool at_return);

  CallStart begin_recording();
  void end_recording(const CallStart& began, const char* function);
  // These two are for the timed call that is under way.
  void note_batches(uint64_t first, uint64_t count);
  void note_first_use(const ShaderSet& shaders, uint64_t frame);

  // For the collector. With `everything` it does not wait for the current frame's sums.
  void take(bool everything, Sink& sink);

 private:
  friend class TimedCall;
  template <class Clock>
  friend class TimedUpload;
  template <class Clock>
  friend class UntimedUpload;

  struct FrameEnd {
    uint64_t frame;
    bool captured;
  };

  struct Thread : ThreadCalls {
    explicit Thread(CallLog& log) : ThreadCalls(log.board_), log(log) {}
    CallLog& log;
    std::optional<FrameEnd> ended_frame;  // By the call that is under way.
    KnownThread* known_as = nullptr;
    uint32_t short_readings = 0;
    bool reads_next_frame = false;
    CpuReading at_last_frame;  // Under the mutex.
    std::optional<std::string> name_sent;
    uint64_t ready_read_ns = 0;
    uint64_t ready_ns = 0;
    uint64_t usual_frame_ns = 0;
    double ready_share = 0;

    bool reads_at_end_of(uint64_t frame_ns, uint64_t since_reading_ns);
    uint64_t time_without_core(const ApiCall& frame);
  };

  Thread* this_thread() {
    auto* thread = static_cast<Thread*>(slot_.get());
    return thread ? thread : add_thread();
  }
  Thread* add_thread();
  // Returns null if the call is not to be timed.
  Thread* begin_upload(KnownThread& known, const char* function, uint64_t bytes);
  uint64_t end_call(Thread& thread) {
    const uint64_t end_ns = thread.end_call();
    if (thread.ended_frame) add_ended_frame(thread, end_ns);
    return end_ns;
  }
  void add_ended_frame(Thread& thread, uint64_t end_ns);
  void add_frame(FrameEnd end, Thread* caller, const char* function, uint64_t now_ns);
  void read_threads(CallLine& line, Thread* caller);
  void take_in_order(std::vector<Thread*> threads, Sink& sink);
  void remove_thread(const Thread& thread);

  CallBoard board_;
  std::atomic<bool> enabled_;
  std::atomic<uint32_t> last_caller_{0};  // It stands in when the collector ends a frame.
  std::atomic<uint64_t> frame_began_ns_{0};
  std::atomic<uint64_t> threads_read_ns_{0};
  std::vector<CallLine> taken_frames_;  // The collector's.
  uint64_t names_due_ns_ = 0;

  os::Mutex mutex_;  // Guards what follows.
  std::vector<std::unique_ptr<Thread>> threads_;
  std::vector<CallLine> frames_;
  std::vector<ThreadTime> departed_;  // The CPU time in this frame of threads that are gone.

  os::ThreadSlot slot_;  // Last, so that no thread's end reaches what is destroyed.
};

// Times a hook from here to the end of its scope. Only a thread's outermost one counts.
class TimedCall {
 public:
  TimedCall() = default;
  // `log` may be null.
  TimedCall(CallLog* log, const char* function, CallKind kind, uint64_t bytes = 0) {
    if (log) begin(*log, function, kind, bytes);
  }
  TimedCall(const TimedCall&) = delete;
  ~TimedCall() {
    if (thread_) log_->end_call(*thread_);
  }

  void begin(CallLog& log, const char* function, CallKind kind, uint64_t bytes = 0) {
    CallLog::Thread* thread = log.is_on() ? log.this_thread() : nullptr;
    if (!thread || thread->in_call()) return;
    log_ = &log;
    thread_ = thread;
    thread->begin_call(function, kind, bytes);
  }

  // The line that is being made, or null.
  ApiCall* line() const { return thread_ ? &thread_->call() : nullptr; }

 private:
  CallLog* log_ = nullptr;
  CallLog::Thread* thread_ = nullptr;
};

// The same for a call that programs make in loops of thousands, if it is no UntimedUpload. `events`
// changes with each draw or other event, since an upload that follows one may have to wait for it.
// `Clock::tick()` changes every few milliseconds, and is cheap to read.
template <class Clock>
class TimedUpload {
 public:
  TimedUpload(CallLog* log, CallLog::KnownThread& known, const char* function, uint64_t bytes,
              uint64_t events)
      : thread_(log && log->is_on() ? log->begin_upload(known, function, bytes) : nullptr),
        events_(events) {}
  TimedUpload(const TimedUpload&) = delete;
  ~TimedUpload() {
    if (!thread_) return;
    // Most uploads are in no loop, and need not look at that clock.
    const uint64_t tick = thread_->is_in_loop(events_) ? Clock::tick() : 0;
    thread_->end_timed_upload(events_, thread_->log.end_call(*thread_), tick);
  }

 private:
  CallLog::Thread* const thread_;
  const uint64_t events_;
};

// An upload that the last timed one of its loop stands for.
template <class Clock>
class UntimedUpload {
 public:
  static bool may_begin(CallLog::KnownThread known, const char* function, uint64_t bytes,
                        uint64_t events) {
    return known && known->template skips_upload<Clock>(function, bytes, events);
  }

  // Only right after may_begin() has said so.
  explicit UntimedUpload(CallLog::KnownThread known) : thread_(*known) {}
  UntimedUpload(const UntimedUpload&) = delete;
  [[gnu::always_inline]] ~UntimedUpload() {
    if (thread_.end_untimed_upload(Clock::tick())) [[likely]] {
      return;
    }
    thread_.end_late_upload();
    if (thread_.ended_frame) thread_.log.add_ended_frame(thread_, 0);
  }

 private:
  CallLog::Thread& thread_;
};

}  // namespace drawmeter
