#include "report/analysis/frames.h"

#include <algorithm>
#include <cmath>

namespace drawmeter::report {
namespace {

using Measure = std::optional<double> (*)(const Frame&);
std::optional<double> gpu_time(const Frame& frame) { return frame.total.ns; }
std::optional<double> period(const Frame& frame) { return frame.period_ns; }

std::vector<double> values_of(std::span<const Frame> frames, Measure measure) {
  std::vector<double> values;
  for (const Frame& frame : frames) {
    if (const std::optional<double> value = measure(frame)) values.push_back(*value);
  }
  return values;
}

// The queue that has work in the most frames keeps the time, since clocks may differ by queue.
uint32_t main_queue(std::span<const Frame> frames) {
  std::map<uint32_t, size_t> counts;
  for (const Frame& frame : frames) {
    for (const Frame::OnQueue& work : frame.queues) ++counts[work.queue];
  }
  const auto fewer = [](const auto& a, const auto& b) { return a.second < b.second; };
  return counts.empty() ? 0 : std::max_element(counts.begin(), counts.end(), fewer)->first;
}

// The values that a measure has in ordinary frames.
class UsualRange {
 public:
  UsualRange(std::span<const Frame> frames, Measure measure) : measure_(measure) {
    std::vector<double> values = values_of(frames, measure);
    const double middle = median(values);
    for (double& value : values) value = std::abs(value - middle);
    const double noise = 5 * median(std::move(values));
    low_ = std::min(middle / 1.5, middle - noise);
    high_ = std::max(middle * 1.5, middle + noise);
  }

  bool holds(const Frame& frame) const {
    const double value = measure_(frame).value_or(low_);
    return value >= low_ && value <= high_;
  }

 private:
  Measure measure_;
  double low_;
  double high_;
};

// The warm-up is the run of unusual frames at the program's start. One ordinary frame does not end
// it, and it is at most a third of the capture.
size_t count_warm_up(std::span<const Frame> frames) {
  if (frames.size() < 4) return 0;
  const UsualRange usual_gpu(frames, gpu_time), usual_period(frames, period);
  size_t count = 0;
  uint64_t last_candidate = 1;
  for (size_t i = 0; i < frames.size() / 3 && frames[i].number <= last_candidate; ++i) {
    if (usual_gpu.holds(frames[i]) && usual_period.holds(frames[i])) continue;
    count = i + 1;
    last_candidate = frames[i].number + 2;
  }
  return count;
}

std::optional<FramePercentiles> frame_percentiles(std::span<const Frame> frames, Measure measure) {
  std::vector<double> values = values_of(frames, measure);
  if (values.empty()) return std::nullopt;
  FramePercentiles spread{percentiles_of(std::move(values))};
  const auto is_worst = [&](const Frame& frame) { return measure(frame) == spread.worst; };
  spread.worst_frame = std::find_if(frames.begin(), frames.end(), is_worst)->number;
  return spread;
}

// Frames with no period count only where none has one, and then last as long as their own work.
std::vector<QueueLoad> queue_loads(std::span<const Frame> frames, bool have_periods) {
  std::map<uint32_t, QueueLoad> loads;
  std::map<uint32_t, std::vector<double>> shares;
  double all_periods_ns = 0;
  size_t periods = 0;
  for (const Frame& frame : frames) {
    all_periods_ns += frame.period_ns.value_or(0);
    periods += frame.period_ns.has_value();
    for (const Frame::OnQueue& work : frame.queues) {
      QueueLoad& load = loads.try_emplace(work.queue, QueueLoad{work.queue}).first->second;
      if (frame.period_ns || !have_periods) load.busy_ns += work.busy_ns;
      if (frame.period_ns) shares[work.queue].push_back(work.busy_ns / *frame.period_ns);
      load.idle_ns += std::max(0.0, work.end_ns - work.start_ns - work.busy_ns);
    }
  }
  std::vector<QueueLoad> list;
  for (auto& [queue, load] : loads) {
    if (have_periods) {
      load.idle_ns = std::max(0.0, all_periods_ns - load.busy_ns);
      load.typical_share = std::min(1.0, median(shares[queue]) * shares[queue].size() / periods);
    }
    list.push_back(load);
  }
  return list;
}

}  // namespace

const Frame::OnQueue* Frame::on(uint32_t queue) const {
  for (const OnQueue& work : queues) {
    if (work.queue == queue) return &work;
  }
  return nullptr;
}

uint64_t FrameLog::add(const Row& row) {
  if (!current_ || current_->number != row.frame) {
    current_ = &frames_.try_emplace(frames_.end(), row.frame, Frame{row.frame})->second;
  }
  auto* work = const_cast<Frame::OnQueue*>(current_->on(row.queue));
  if (!work)
    work = &current_->queues.emplace_back(Frame::OnQueue{row.queue, row.start_ns, row.end_ns});
  work->start_ns = std::min(work->start_ns, row.start_ns);
  work->end_ns = std::max(work->end_ns, row.end_ns);
  work->busy_ns += row.time_ns;
  current_->total.add(row);
  return current_->total.rows - 1;
}

std::vector<Frame> FrameLog::finish(uint64_t step) && {
  std::vector<Frame> frames;
  frames.reserve(frames_.size());
  while (!frames_.empty()) frames.push_back(std::move(frames_.extract(frames_.begin()).mapped()));
  const uint32_t queue = main_queue(frames);
  for (size_t i = 1; i < frames.size(); ++i) {
    const Frame::OnQueue* before = frames[i - 1].on(queue);
    const Frame::OnQueue* work = frames[i].on(queue);
    if (before && work && frames[i].number - frames[i - 1].number == step &&
        work->end_ns > before->end_ns) {
      frames[i].period_ns = work->end_ns - before->end_ns;
    }
  }
  return frames;
}

FrameStats frame_stats_of(const std::vector<Frame>& frames) {
  FrameStats stats{.warm_up_frames = count_warm_up(frames)};
  const auto steady = std::span(frames).subspan(stats.warm_up_frames);
  stats.gpu = frame_percentiles(steady, gpu_time).value_or(FramePercentiles{});
  stats.typical_gpu_ns = estimate_typical(values_of(steady, gpu_time));
  stats.typical_gpu_ns.value = stats.gpu.median;
  stats.period = frame_percentiles(steady, period);
  stats.typical_period_ns = estimate_typical(values_of(steady, period));
  stats.queues = queue_loads(steady, stats.period.has_value());
  for (const QueueLoad& load : stats.queues) {
    stats.busiest_share = std::max(stats.busiest_share, load.typical_share);
  }
  if (stats.period) {
    stats.bottleneck = stats.busiest_share >= 0.9   ? Bottleneck::gpu
                       : stats.busiest_share >= 0.7 ? Bottleneck::partly_gpu
                                                    : Bottleneck::not_gpu;
  }
  return stats;
}

}  // namespace drawmeter::report
