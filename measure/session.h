// The measuring of one process: its frames, its queues, and the collector behind them.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "config/control.h"
#include "config/environment.h"
#include "measure/collector.h"
#include "measure/cpu_log.h"
#include "measure/frame_clock.h"
#include "measure/queue.h"
#include "measure/samplers.h"
#include "measure/tally.h"
#include "measure/worker.h"

namespace drawmeter {

inline constexpr std::string_view out_of_memory_message =
    "out of memory; try a coarser mode or a lower buffer_size (measuring is off)";

inline constexpr std::string_view intel_measure_message =
    "Mesa's Intel driver obeys INTEL_MEASURE itself, so drawmeter stays off; to measure with "
    "drawmeter, put the options in DRAWMETER instead";

// Any thread may call any function. Only detach(), begin_exit() and finish() wait, and
// each gives up after 2 s without progress.
class Session final : public CpuSink {
 public:
  struct Frame {
    uint64_t number = 0;
    uint64_t merge_until = 0;
    uint64_t now_ns = 0;
    bool captured = false;
    bool output_failed = false;  // Its events can only be counted.
  };

  explicit Session(Settings settings);
  ~Session();

  const Settings& settings() const { return settings_; }
  const Options& options() const { return settings_.options; }
  bool is_off() const { return off_; }
  // Says why, unless measuring is off already.
  void switch_off(std::string_view why) noexcept;
  // Says `text` unless it has been said.
  void say_once(const std::string& text);

  // A device or context is to be measured. Returns false if measuring is off.
  bool attach();
  std::shared_ptr<Queue> add_queue(QueueInfo info);
  // The device or context is going. Its queues are drained and closed, and their rows written.
  void detach(std::span<const std::shared_ptr<Queue>> queues);

  // Whether a command buffer that is recorded now needs stamps.
  bool wants_stamps(bool reusable) const {
    const FrameClock::Stamping stamping = stamping_.load(std::memory_order_relaxed);
    return stamping == FrameClock::Stamping::all ||
           (reusable && stamping == FrameClock::Stamping::reusable);
  }
  // Whether no frame can be captured any more.
  bool is_over() const { return over_.load(std::memory_order_relaxed); }
  CpuSink* cpu_sink() { return options().cpu ? this : nullptr; }

  // The frame that work would be in if it were submitted now.
  uint64_t current_frame();
  void signal(FrameClock::Signal signal);
  void add_window();
  void remove_window();

  // For the `shaders` option. Each name is written once.
  void save_shader(const std::string& file_name, std::string_view code);

  // The process has begun to exit. From here on our own thread keeps out of the driver.
  void begin_exit(StampSource::Driver driver);
  bool is_forked() const { return forked_; }
  // Ends the capture and prints the summary.
  void finish();
  // In the child of a fork, which has our locks and files but not our thread.
  void abandon_after_fork() noexcept;

  // For Submission:
  Frame frame_for_submission();
  void note_work(const Frame& frame);
  uint64_t take_batch_numbers(uint64_t count) { return next_batch_.fetch_add(count); }
  uint64_t take_pass_numbers(uint64_t count) { return next_pass_.fetch_add(count); }
  Tally& tally() { return tally_; }
  RowBudget& budget() { return budget_; }

 private:
  using Queues = std::vector<std::shared_ptr<Queue>>;

  void log(CpuRow& row) override;
  std::string start();
  void signal_locked(FrameClock::Signal signal, uint64_t now_ns);
  void poll_control();
  void publish_stamping();
  Queues open_queues();
  std::chrono::microseconds collect(bool awaited) noexcept;
  void drain(std::span<const std::shared_ptr<Queue>> queues, StampSource::Driver driver);
  void close(std::span<const std::shared_ptr<Queue>> queues);
  // Returns false if the output has stalled.
  bool flush();

  const Settings settings_;
  Tally tally_;
  RowBudget budget_;
  Samplers samplers_;
  Collector collector_;
  Worker worker_;
  std::atomic<bool> started_{false};
  std::atomic<bool> off_{false};
  std::atomic<bool> cut_short_{false};
  std::atomic<bool> over_{false};
  std::atomic<bool> exiting_{false};
  std::atomic<bool> forked_{false};
  std::atomic<FrameClock::Stamping> stamping_{FrameClock::Stamping::none};
  std::atomic<uint64_t> next_batch_{1};
  std::atomic<uint64_t> next_pass_{1};
  std::atomic<uint64_t> stalled_at_{std::numeric_limits<uint64_t>::max()};
  bool collector_broke_ = false;  // For its own thread.

  // Guards what follows. Never held across a call to the driver or a write to the capture.
  std::mutex mutex_;
  FrameClock frames_;
  ControlFifo control_;
  Mail mail_;
  Queues queues_;
  std::set<std::string> said_;
  std::set<std::string> saved_shaders_;
  uint64_t frame_began_ns_ = 0;
  int attached_ = 0;
  bool saw_work_ = false;
  bool wants_file_ = false;
  bool finished_ = false;
};

// Runs `step`, which is ours alone. If it runs out of memory, measuring ends and the program goes
// on. Returns whether it ran to its end.
template <class Step>
bool guarded(Session& session, Step&& step) noexcept {
  try {
    step();
    return true;
  } catch (const std::exception&) {
    session.switch_off(out_of_memory_message);
    return false;
  }
}

}  // namespace drawmeter
