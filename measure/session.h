// The measuring of one process: its frames, the collector, and how they begin and end.
#pragma once

#include <atomic>
#include <memory>
#include <string_view>

#include "base/os/log.h"
#include "measure/collector.h"
#include "measure/record/cpu_log.h"
#include "measure/samplers.h"
#include "measure/shader_catalogue.h"

namespace drawmeter {

inline constexpr std::string_view intel_measure_message =
    "Mesa's Intel driver obeys INTEL_MEASURE itself, so drawmeter stays off; to measure with "
    "drawmeter, put the options in DRAWMETER instead";

// Any thread may call any function. Only detach(), begin_exit(), finish() and hold() wait, and
// each gives up after 2 s without progress.
class Session final : public CpuSink {
 public:
  explicit Session(Settings settings, Tally* shared_tally = nullptr)
      : settings_(std::move(settings)), tally_(shared_tally ? *shared_tally : own_tally_) {}

  const Settings& settings() const { return settings_; }
  const Options& options() const { return settings_.options; }
  FrameControl& frames() { return frames_; }
  CallLog& calls() { return calls_; }
  Tally& tally() { return tally_; }
  RowBudget& budget() { return budget_; }
  bool is_off() const { return frames_.is_stopped(); }
  // Says why, unless measuring is off already.
  void switch_off(std::string_view why);

  // A device or context is to be measured. Returns false if measuring is off.
  bool attach();
  std::shared_ptr<Queue> add_queue(QueueInfo info);
  // The device or context is going. Its queues are drained and closed, and their rows written.
  void detach(Queues queues);

  CpuSink* cpu_sink() { return options().cpu ? this : nullptr; }
  ShaderCatalogue& shaders() { return shaders_; }
  // Work has been submitted in this frame.
  void note_work(const FrameControl::Frame& frame);

  // The process has begun to exit. From here on our own thread keeps out of the driver.
  void begin_exit(StampSource::Driver driver);
  // Ends the capture and prints the summary.
  void finish();
  bool is_exiting() const { return collector_.is_exiting(); }
  // Before _exit or exec: leaves the capture whole, and keeps it so until resume(). Both are safe
  // in a signal handler, since our own thread does the work.
  void hold();
  void resume();
  void note_fork() { has_forked_ = true; }
  // In the child of a fork, which has our locks but not our thread.
  void abandon();
  // The same once the process's exit has killed our thread. It says what was lost, if anything.
  void abandon_at_exit();
  bool is_abandoned() const { return abandoned_; }

 private:
  void log(CpuRow& row) override;
  Result<void> start();
  void note_first_work();
  void summarise(uint64_t frames_run);

  const Settings settings_;
  Tally own_tally_;
  Tally& tally_;
  RowBudget budget_{options().buffer_size};
  CallLog calls_{logs_calls(options()), tally_.calls_dropped, [this] { collector_.wake(); }};
  FrameControl frames_{options(), calls_};
  Samplers samplers_;
  Collector collector_{settings_, frames_, calls_,
                       tally_,    budget_, [this] { summarise(frames_.current().first); }};
  std::atomic<bool> started_{false};
  std::atomic<bool> saw_work_{false};
  std::atomic<bool> finished_{false};
  std::atomic<bool> abandoned_{false};
  std::atomic<bool> has_forked_{false};
  std::atomic<uint64_t> summarised_events_{UINT64_MAX};
  os::Mutex mutex_;
  ShaderCatalogue shaders_{options(), [this](Record record) {
                             if (!is_off()) collector_.post(std::move(record));
                           }};
};

template <class Step>
[[gnu::always_inline]] inline bool guarded(Session& session, Step&& step) {
  return guarded(session.frames(), step);
}

}  // namespace drawmeter
