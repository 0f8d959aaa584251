#include "measure/collector.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "measure/output/shader_folder.h"
#include "measure/rows/hitch_filter.h"

namespace drawmeter {
namespace {

using namespace std::chrono_literals;
constexpr auto usual_pause = 40ms, pause_while_sampling = 8ms, pause_under_pressure = 1ms;

void drain(Queues queues, StampSource::Driver driver) {
  const std::atomic<bool> keep_out(driver == StampSource::Driver::must_not_be_called);
  os::wait_for_zero([&] {
    size_t pending = 0;
    for (const auto& queue : queues) {
      queue->harvest(keep_out);
      if (!queue->info().polled_by_owner) pending += queue->pending();
    }
    return pending;
  });
}

// The program may have seen its work end a moment before our stamps are there.
void await_last_work(Queues queues, const std::atomic<bool>& keep_out_of_driver) {
  const auto end = std::chrono::steady_clock::now() + 200ms;
  for (const auto& queue : queues) {
    while (!queue->info().polled_by_owner && std::chrono::steady_clock::now() < end) {
      queue->harvest(keep_out_of_driver);
      if (queue->pending() == 0) break;
      std::this_thread::sleep_for(1ms);
    }
  }
}

}  // namespace

Collector::Stages::Stages(const Options& options, const Queue& queue, uint32_t number, Sink& sink,
                          RowBudget& budget)
    : number(number),
      merger(options, sink, queue.info().counters),
      sampled(queue.sampling() ? std::make_unique<SampledRows>(queue, merger, budget) : nullptr),
      builder({options.mode, number, queue.info().valid_bits, queue.info().tick_ns,
               queue.info().counters, options.overrides.any() ? flag::overridden : Flags{0}},
              sampled ? static_cast<Sink&>(*sampled) : merger) {}

Collector::Collector(const Settings& settings, FrameControl& frames, CallLog& calls, Tally& tally,
                     RowBudget& budget, std::function<void()> on_held)
    : options_(settings.options),
      frames_(frames),
      calls_(calls),
      tally_(tally),
      budget_(budget),
      capture_(settings, tally),
      sinks_{&capture_},
      on_held_(std::move(on_held)),
      worker_([this](bool awaited) {
        std::chrono::microseconds pause = usual_pause;
        // If a round stops halfway, no later row can be trusted.
        if (!guarded(frames_, [&] { pause = run_round(awaited); })) broken_ = true;
        return pause;
      }) {
  const auto own = [&](auto sink) { return owned_sinks_.emplace_back(std::move(sink)).get(); };
  if (options_.hitch)
    sinks_[0] = own(std::make_unique<HitchFilter>(options_, capture_, tally, budget));
  if (!options_.shaders.empty())
    sinks_.push_back(own(std::make_unique<ShaderFolder>(options_.shaders)));
}

Result<void> Collector::attach() {
  const std::lock_guard lock(mutex_);
  Result<void> started = worker_.start();
  if (!started)
    return started.error().during("cannot start a thread",
                                  "free some memory, or on Linux raise `ulimit -u`");
  ++attached_;
  return started;
}

void Collector::detach(Queues queues) {
  // Whatever happens, they must let go of the driver's objects.
  guarded(frames_, [&] { drain(queues, StampSource::Driver::may_be_called); });
  close(queues);
  std::unique_lock lock(mutex_);
  --attached_;
  lock.unlock();
  flush();
  lock.lock();
  if (attached_ == 0) worker_.stop();
}

void Collector::add_queue(const std::shared_ptr<Queue>& queue) {
  const std::lock_guard lock(mutex_);
  open_queues_.push_back(queue);
  inbox_.new_queues.push_back(queue);
}

void Collector::post(Record record) {
  const std::lock_guard lock(mutex_);
  inbox_.records.push_back(std::move(record));
}

void Collector::want_file() {
  const std::lock_guard lock(mutex_);
  wants_file_ = true;
  wake();
}

void Collector::begin_exit(StampSource::Driver driver) {
  if (!exiting_.exchange(true)) drain(open_queues(), driver);
}

bool Collector::finish() {
  exiting_ = true;
  const auto queues = open_queues();
  for (const auto& queue : queues) queue->harvest(exiting_);
  close(queues);
  std::unique_lock lock(mutex_);
  finished_ = true;
  lock.unlock();
  const bool stalled = worker_.start() && !flush();
  worker_.stop();
  return !stalled;
}

bool Collector::hold() {
  hold_ = ++holds_;
  return flush();
}

void Collector::resume() { hold_ = 0; }

std::vector<std::shared_ptr<Queue>> Collector::open_queues() {
  const std::lock_guard lock(mutex_);
  return open_queues_;
}

void Collector::close(Queues queues) {
  for (const auto& queue : queues) {
    queue->abandon(Unmeasured::unfinished);
    queue->close();
    const std::lock_guard lock(mutex_);
    std::erase(open_queues_, queue);
  }
}

bool Collector::flush() {
  const uint64_t ticket = worker_.request_round();
  // It falls as the output moves.
  const auto remaining = [&]() -> uint64_t {
    if (worker_.has_served(ticket)) return 0;
    return UINT64_MAX - (tally_.events_written + tally_.events_passed_over + tally_.rows);
  };
  // An output that has not moved since it was last given up on is not waited for again.
  if (stalled_at_ != 0 && remaining() == stalled_at_) return false;
  const bool served = os::wait_for_zero(std::cref(remaining));
  if (!served) stalled_at_ = remaining();
  return served;
}

void Collector::add(const Row& row) {
  for (Sink* sink : sinks_) sink->add(row);
}

void Collector::add_run(const RowRun& run) {
  for (Sink* sink : sinks_) sink->add_run(run);
}

void Collector::note(const Record& record) {
  for (Sink* sink : sinks_) sink->note(record);
}

std::chrono::microseconds Collector::run_round(bool awaited) {
  const uint64_t hold = hold_;
  if (hold != 0 && hold == served_hold_) return usual_pause;
  tally_.unmeasured[static_cast<size_t>(Unmeasured::unfinished)] -= std::exchange(held_events_, 0);
  if (hold != 0) await_last_work(open_queues(), exiting_);
  awaited |= hold != 0;
  size_t harvested = 0;
  for (const auto& queue : open_queues()) harvested += queue->harvest(exiting_);
  // Before the inbox, so that no queue with work in an earlier frame is still unknown.
  const FrameControl::Status status = frames_.take_status();
  std::unique_lock lock(mutex_);
  Inbox inbox = std::exchange(inbox_, {});
  const bool is_last = attached_ == 0 || finished_ || hold != 0 || has_all_frames_;
  const RoundStart start{wants_file_, is_last && !frames_.was_cut_short()};
  lock.unlock();
  if (broken_) return usual_pause;

  for (std::shared_ptr<Queue>& queue : inbox.new_queues) {
    note(QueueAdded{queue->info()});
    states_.push_back({std::move(queue)});
  }
  note(CommonestFrameKind{status.kind});
  note(status.timing);
  note(start);
  for (const FrameWindows& windows : status.windows) note(windows);
  for (const uint64_t frame : status.slow_frames) note(SlowFrame{frame});
  for (const Record& record : inbox.records) {
    note(record);
    budget_.give_back(std::holds_alternative<CpuRow>(record));
  }
  calls_.take(start.complete, *this);
  if (start.wants_file) write_executions();
  for (Sampling* sampling : samplings())
    awaited ? sampling->flush() : sampling->advance(os::now_ns());
  const RoundEnd end{settle(status, /*everything=*/hold != 0), status.frame, start.complete,
                     awaited};
  note(end);
  if (hold != 0) end_held_round(hold, end);
  // With `count`, the program may run on for long, and end in any way.
  if (status.over && end.settled == status.frame && !std::exchange(has_all_frames_, true)) wake();

  if (!capture_.wants_calls()) calls_.stop();
  // Once there is a capture, what is missing from it goes on being counted.
  if (capture_.failed()) frames_.note_output_failed();
  if (capture_.failed() && !capture_.is_open()) frames_.stop();
  if (harvested > 0 && budget_.pressing()) return pause_under_pressure;
  return std::ranges::any_of(samplings(), &Sampling::is_open) ? pause_while_sampling : usual_pause;
}

void Collector::end_held_round(uint64_t hold, const RoundEnd& end) {
  served_hold_ = hold;
  held_events_ = tally_.outstanding();
  tally_.count_unmeasured(Unmeasured::unfinished, held_events_);
  if (held_events_ > 0) note(end);
  on_held_();
}

// In the order of submission, as far as the queues have finished.
void Collector::write_executions() {
  // Submits harvest too, so there may always be more; the round's other work must get its turn.
  const uint64_t round_began = os::now_ns();
  for (;;) {
    QueueState* earliest = nullptr;
    uint64_t earliest_batch = 0;
    for (QueueState& state : states_) {
      const std::optional<uint64_t> batch = state.queue->next_batch();
      if (!batch || (earliest && *batch > earliest_batch)) continue;
      earliest = &state;
      earliest_batch = *batch;
    }
    if (!earliest) return;
    const std::unique_ptr<Execution> execution = earliest->queue->take();
    if (!execution->recordings.empty()) write(*earliest, *execution);
    budget_.give_back(execution->rows);
    if (execution->submitted_ns > round_began) return;
  }
}

void Collector::write(QueueState& state, const Execution& execution) {
  const QueueInfo& info = state.queue->info();
  if (!state.stages) {
    Sink& sink = *this;
    state.stages = std::make_unique<Stages>(options_, *state.queue, queues_used_++, sink, budget_);
    note(QueueUsed{info});
  }
  Stages& stages = *state.stages;
  if (stages.sampled) {
    stages.sampled->expect(execution, stages.builder.clock());
  } else {
    stages.merger.expect(execution.merging);
  }
  stages.builder.add(execution);

  const std::optional<ClockPair> raw =
      info.calibrated ? execution.calibration
                      : ClockPair{execution.stamps.front(), execution.submitted_ns};
  if (!raw) return;
  if (const std::optional<uint64_t> ticks = stages.builder.clock().place(raw->ticks)) {
    note(QueueClock{stages.number, {*ticks, raw->cpu_ns}});
  }
}

std::vector<Sampling*> Collector::samplings() const {
  std::vector<Sampling*> all;
  for (const QueueState& state : states_) {
    Sampling* sampling = state.queue->sampling();
    if (sampling && std::count(all.begin(), all.end(), sampling) == 0) all.push_back(sampling);
  }
  return all;
}

// Passes on the rows that were waiting for their frame to end. Returns the first frame of which
// more may come.
uint64_t Collector::settle(const FrameControl::Status& status, bool everything) {
  uint64_t settled = Queue::no_frame;
  for (QueueState& state : states_) {
    const bool closed = state.queue->closed();
    uint64_t oldest = state.queue->oldest_frame();
    if (state.stages && state.stages->sampled) {
      oldest = std::min(oldest, state.stages->sampled->oldest_frame());
    }
    const bool at_rest = oldest == Queue::no_frame && (closed || !status.capturing);
    if (state.stages)
      state.stages->merger.settle(at_rest ? oldest : std::min(oldest, status.frame));
    if (state.stages && everything) state.stages->merger.settle(Queue::no_frame);
    if (at_rest && closed) {
      state.stages.reset();  // They refer to the queue.
      state.queue.reset();
    }
    settled = std::min(settled, oldest);
  }
  std::erase_if(states_, [](const QueueState& state) { return !state.queue; });
  if (status.over && settled == Queue::no_frame) {
    for (Sampling* sampling : samplings()) sampling->close();
  }
  return std::min(settled, status.frame);
}

}  // namespace drawmeter
