// The timed calls of one of the program's threads, on their way to the collector.
#pragma once

#include <atomic>
#include <optional>

#include "base/fast_clock.h"
#include "base/handover_ring.h"
#include "base/os/stack.h"
#include "base/os/thread.h"
#include "measure/model/sink.h"
#include "measure/record/upload_loop.h"

namespace drawmeter {

// A thread's CPU time, and when it was read.
struct CpuReading {
  uint64_t at_ns = 0;
  uint64_t cpu_ns = 0;
};

// The CPU time from `start_ns`, which lies between the readings, to the second. It is unknown if
// the thread may have slept before `start_ns` for more than a tenth of that span.
uint64_t cpu_since(uint64_t start_ns, CpuReading before, CpuReading after);

// What the threads share with their CallLog.
struct CallBoard {
  static constexpr uint64_t off = UINT64_MAX;

  std::atomic<uint64_t> state{off};  // Twice the frame, plus 1 if it is captured.
  std::atomic<uint64_t>& dropped;
  std::function<void()> wake_collector;
  bool takes_stacks = false;
};

// Where a call or a recording began.
struct CallStart {
  uint64_t state = 0;  // Of the CallBoard.
  uint64_t ns = 0;
  CpuReading cpu;
  uint32_t thread = 0;

  uint64_t frame() const { return state / 2; }
  bool captured() const { return state % 2 == 1 && state != CallBoard::off; }
};

// Only its own thread may call it, unless a function says otherwise. None locks or allocates, but
// for a new call site.
class ThreadCalls {
 public:
  static constexpr uint64_t no_frame = UINT64_MAX;

  explicit ThreadCalls(CallBoard& board) : board_(board) {}

  uint64_t now_ns() { return clock_.now_ns(); }
  bool in_call() const { return in_call_; }
  ApiCall& call() { return call_; }
  void begin_call(const char* function, CallKind kind, uint64_t bytes);
  // Returns when it ended, or 0 if its frame is not captured.
  uint64_t end_call();

  // The same for an upload, after so many of the context's `events`, unless it goes untimed.
  template <class Clock>
  bool skips_upload(const char* function, uint64_t bytes, uint64_t events) {
    const uint64_t state = board_.state.load(std::memory_order_relaxed);
    if (!loop_.may_skip({function, state, events}, bytes)) return false;
    call_.bytes = bytes;
    if (loop_.has_ticked(Clock::tick())) return false;
    loop_.skip();
    return in_call_ = true;
  }
  bool is_in_loop(uint64_t events) const {
    return loop_.is_at({call_.function, began_.state, events});
  }
  void end_timed_upload(uint64_t events, uint64_t end_ns, uint64_t tick);
  // Fails if the call may have been long, or its frame has ended. end_late_upload() is for those.
  // `began_`, `call_` and `last_sum_` are still those of the loop's last timed call.
  bool end_untimed_upload(uint64_t tick) {
    in_call_ = false;
    return !loop_.has_ticked(tick) &&
           while_frame_lasts(began_, [&] { return last_sum_->add(loop_.usual_ns(), call_.bytes); });
  }
  void end_late_upload();

  CallStart start(CallKind kind);
  void end_recording(const CallStart& began, const char* function);
  // An empty line at the start of the call that is under way.
  void add_instant(ApiCall line);
  // Fails if only the room for long calls is left.
  bool add_if_roomy(const ApiCall& line);
  // A reading that stands for `ns`, which is about now.
  CpuReading cpu_at(uint64_t ns);
  void end_thread();

  // For any thread:
  uint32_t id() const { return id_; }
  bool has_ended() const { return ended_; }
  std::optional<uint64_t> cpu_ns() const {
    return ended_ ? last_cpu_ns_.load() : cpu_clock_.read();
  }

  // For the collector. The lines that are there now become due, and the sums before `frame`.
  void begin_taking(uint64_t frame);
  // Passes on what is due up to `frame`. Returns the frame of what is due next, or `no_frame`.
  uint64_t take(uint64_t frame, Sink& sink);
  std::string name() const;

 private:
  // The collector may take it while a call is added only as the process ends.
  struct Sum {
    bool add(uint64_t more_ns, uint64_t more_bytes) {
      const auto add_to = [](uint64_t& value, uint64_t more) {
        std::atomic_ref(value).store(value + more, std::memory_order_relaxed);
      };
      add_to(ns, more_ns);
      add_to(bytes, more_bytes);
      add_to(calls, 1);
      return true;
    }

    const char* function;
    CallKind kind;
    uint64_t frame;
    uint64_t start_ns;
    alignas(8) uint64_t ns;
    alignas(8) uint64_t bytes;
    alignas(8) uint64_t calls;
  };

  // Fails if the frame has ended, since the collector may have taken its sums.
  template <class Add>
  bool while_frame_lasts(const CallStart& began, const Add& add) {
    summing_frame_.store(began.frame(), std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    const bool added = board_.state.load(std::memory_order_relaxed) == began.state && add();
    summing_frame_.store(no_frame, std::memory_order_release);
    return added;
  }
  void finish(const CallStart& began, uint64_t end_ns);
  void add_line(const CallStart& began, uint64_t end_ns);
  bool deserves_line(const CallStart& began);
  bool add_to_sum(const CallStart& began, uint64_t ns);
  void push(const ApiCall& line);
  uint32_t site();

  CallBoard& board_;
  const uint32_t id_ = os::thread_id();
  const os::CpuClock cpu_clock_;
  const os::ThreadName first_name_ = os::thread_name();
  os::ThreadName last_name_{};
  std::atomic<uint64_t> last_cpu_ns_{0};
  std::atomic<bool> ended_{false};

  FastClock clock_;
  bool in_call_ = false;
  CallStart began_;
  CallStart last_recording_end_;
  CpuReading cpu_;
  uint64_t counted_frame_ = 0;
  uint32_t short_lines_ = 0;  // In `counted_frame_`.
  ApiCall call_{};
  os::StackWalker walker_;
  UploadLoop loop_;
  Sum* last_sum_ = nullptr;  // That of the last call, if it was summed.

  std::atomic<uint64_t> summing_frame_{no_frame};  // Keeps the collector from that frame's sums.
  HandoverRing<Sum, 1024> sums_;
  HandoverRing<ApiCall, 4096> lines_;

  size_t lines_due_ = 0;  // These two are the collector's.
  size_t sums_due_ = 0;
};

}  // namespace drawmeter
