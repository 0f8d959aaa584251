#include "measure/collector.h"

#include <algorithm>
#include <utility>

#include "config/message.h"
#include "measure/files.h"

namespace drawmeter {

Collector::Stages::Stages(const Options& options, const Queue& queue, uint32_t number,
                          RowSink& sink, RowBudget& budget)
    : number(number),
      merger(options, sink, queue.info().counters),
      sampled(queue.sampling() ? std::make_unique<SampledRows>(queue, merger, budget) : nullptr),
      builder({options.mode, number, queue.info().valid_bits, queue.info().tick_ns,
               queue.info().counters},
              sampled ? *sampled : merger.entrance()) {}

Collector::Collector(const Settings& settings, Tally& tally, RowBudget& budget)
    : options_(settings.options),
      budget_(budget),
      file_(options_.file),
      writer_(file_, tally),
      sidecar_(settings, tally) {
  if (options_.hitch) hitch_filter_.emplace(options_, writer_, tally, budget);
}

void Collector::run(Round round) {
  for (const auto& queue : round.mail.new_queues) writer_.counters().offer(queue->info().counters);
  if (round.wants_file && !writer_.is_open() && !writer_.failed()) {
    writer_.open(options_.cpu ? cpu_header : gpu_header);
    sidecar_.set_counters(writer_.counters().columns());
    update_sidecar(false, true);
  }
  if (sidecar_says_complete_ && !round.complete) update_sidecar(false, true);
  read_mail(round.mail);
  if (round.wants_file) write_executions();
  for (Sampling* sampling : samplings()) {
    round.urgent ? sampling->flush() : sampling->advance(monotonic_ns());
  }
  settle(round);
  writer_.flush();
  update_sidecar(round.complete && !writer_.failed(), round.urgent);
}

void Collector::read_mail(Mail& mail) {
  for (std::shared_ptr<Queue>& queue : mail.new_queues) lanes_.push_back({std::move(queue)});
  for (const CpuRow& row : mail.cpu_rows) writer_.add(row);
  budget_.give_back(mail.cpu_rows.size());
  if (hitch_filter_) {
    for (const uint64_t frame : mail.slow_frames) hitch_filter_->mark_slow(frame);
  }
  for (const SavedShader& shader : mail.shaders) {
    const std::string path = options_.shaders + "/" + shader.file_name;
    const int error = replace_file(path, shader.code);
    if (error != 0 && !std::exchange(shader_failure_reported_, true)) {
      say("cannot write " + path + ": " + error_text(error) + "; choose another shaders= folder");
    }
  }
}

// In the order of submission, as far as the queues have finished.
void Collector::write_executions() {
  // Submits harvest too, so there may always be more; the round's other work must get its turn.
  const uint64_t round_began = monotonic_ns();
  for (;;) {
    Lane* earliest = nullptr;
    uint64_t earliest_batch = 0;
    for (Lane& lane : lanes_) {
      const std::optional<uint64_t> batch = lane.queue->next_batch();
      if (!batch || (earliest && *batch > earliest_batch)) continue;
      earliest = &lane;
      earliest_batch = *batch;
    }
    if (!earliest) return;
    const std::unique_ptr<Execution> execution = earliest->queue->take();
    if (!execution->recordings.empty()) write(*earliest, *execution);
    budget_.give_back(execution->rows);
    if (execution->submitted_ns > round_began) return;
  }
}

void Collector::write(Lane& lane, const Execution& execution) {
  const QueueInfo& info = lane.queue->info();
  if (!lane.stages) {
    RowSink& sink = hitch_filter_ ? static_cast<RowSink&>(*hitch_filter_) : writer_;
    lane.stages =
        std::make_unique<Stages>(options_, *lane.queue, sidecar_.add_queue(info), sink, budget_);
    writer_.counters().add_queue(info.counters);
    sidecar_due_ns_ = 0;
  }
  Stages& stages = *lane.stages;
  if (stages.sampled) {
    stages.sampled->expect(execution, stages.builder.clock());
  } else {
    stages.merger.expect(execution.merge_until);
  }
  stages.builder.add(execution);

  const std::optional<ClockPair> raw =
      info.calibrated ? execution.calibration
                      : ClockPair{execution.stamps.front(), execution.submitted_ns};
  if (!raw) return;
  if (const std::optional<uint64_t> ticks = stages.builder.clock().place(raw->ticks)) {
    sidecar_.add_clock_pair(stages.number, {*ticks, raw->cpu_ns});
  }
}

std::vector<Sampling*> Collector::samplings() const {
  std::vector<Sampling*> all;
  for (const Lane& lane : lanes_) {
    Sampling* sampling = lane.queue->sampling();
    if (sampling && std::count(all.begin(), all.end(), sampling) == 0) all.push_back(sampling);
  }
  return all;
}

bool Collector::is_sampling() const {
  const std::vector<Sampling*> all = samplings();
  return std::any_of(all.begin(), all.end(), [](const Sampling* one) { return one->is_open(); });
}

// Passes on the rows that were waiting for their frame to end.
void Collector::settle(const Round& round) {
  uint64_t settled = Queue::no_frame;
  for (Lane& lane : lanes_) {
    const bool closed = lane.queue->closed();
    uint64_t oldest = lane.queue->oldest_frame();
    if (lane.stages && lane.stages->sampled) {
      oldest = std::min(oldest, lane.stages->sampled->oldest_frame());
    }
    const bool at_rest = oldest == Queue::no_frame && (closed || !round.capturing);
    if (lane.stages) lane.stages->merger.settle(at_rest ? oldest : std::min(oldest, round.frame));
    if (at_rest && closed) {
      lane.stages.reset();  // They refer to the queue.
      lane.queue.reset();
    }
    settled = std::min(settled, oldest);
  }
  std::erase_if(lanes_, [](const Lane& lane) { return !lane.queue; });
  if (round.over && settled == Queue::no_frame) {
    for (Sampling* sampling : samplings()) sampling->close();
  }
  if (!hitch_filter_) return;
  hitch_filter_->settle(std::min(settled, round.frame), round.frame);
  if (round.complete) hitch_filter_->flush();
}

void Collector::update_sidecar(bool complete, bool at_once) {
  constexpr uint64_t period_ns = 1'000'000'000;
  const uint64_t now = monotonic_ns();
  if (!writer_.is_open() || !file_.is_regular() || (!at_once && now < sidecar_due_ns_)) return;
  const std::string error = sidecar_.write(file_.path(), complete);
  // If the capture has failed too, its message says it all.
  if (!error.empty() && !writer_.failed() && !std::exchange(sidecar_failure_reported_, true)) {
    say(error);
  }
  sidecar_says_complete_ = complete;
  sidecar_due_ns_ = now + period_ns;
}

}  // namespace drawmeter
