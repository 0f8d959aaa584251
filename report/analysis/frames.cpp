#include "report/analysis/frames.h"

#include <algorithm>

#include "report/analysis/statistics.h"

namespace drawmeter::report {
namespace {

// The queue that has work in the most frames keeps the time, since clocks may differ by queue.
uint32_t main_queue_of(std::span<const Frame> frames) {
  std::map<uint32_t, size_t> counts;
  for (const Frame& frame : frames) {
    for (const Frame::OnQueue& work : frame.queues) ++counts[work.queue];
  }
  const auto fewer = [](const auto& a, const auto& b) { return a.second < b.second; };
  return counts.empty() ? 0 : std::max_element(counts.begin(), counts.end(), fewer)->first;
}

std::optional<double> time_between(const Frame& before, const Frame& frame, uint32_t main_queue) {
  const Frame::OnQueue *then = before.on(main_queue), *now = frame.on(main_queue);
  const double ns = then && now ? now->end_ns - then->end_ns : frame.end_ns() - before.end_ns();
  return ns > 0 ? std::optional(ns) : std::nullopt;
}

bool may_draw(const Row& row) {
  return row.pass != 0 || row.shaders[static_cast<size_t>(Stage::vs)] != 0 || row.type.empty() ||
         row.type.substr(1).starts_with("raw") || row.type.starts_with("trace");
}

}  // namespace

const Frame::OnQueue* Frame::on(uint32_t queue) const {
  for (const OnQueue& work : queues) {
    if (work.queue == queue) return &work;
  }
  return nullptr;
}

double Frame::start_ns() const { return std::ranges::min(queues, {}, &OnQueue::start_ns).start_ns; }
double Frame::end_ns() const { return std::ranges::max(queues, {}, &OnQueue::end_ns).end_ns; }

FrameLog::FrameLog(const std::optional<Sidecar>& sidecar, FrameRange selected, uint64_t step)
    : sidecar_(sidecar.value_or(Sidecar{})),
      selected_(selected),
      step_(step),
      rows_mix_types_(sidecar_.mode != "shader" && sidecar_.mode != "rt"),
      devices_(sidecar_.queues.size() + 1) {}

// The position of the first queue on the same device.
uint32_t FrameLog::device_of(uint32_t queue) const {
  const auto known = sidecar_.queues.find(queue);
  if (known == sidecar_.queues.end()) return 0;
  const auto is_same = [&](const auto& other) {
    return other.second.device == known->second.device;
  };
  return std::distance(sidecar_.queues.begin(), std::ranges::find_if(sidecar_.queues, is_same));
}

uint64_t FrameLog::add(const Row& row) {
  bool follows = true;
  if (!current_ || current_->number != row.frame) {
    const auto entry = frames_.try_emplace(frames_.end(), row.frame, Frame{row.frame});
    follows = entry != frames_.begin() && row.frame - std::prev(entry)->first <= step_;
    current_ = &entry->second;
  }
  Frame& frame = *current_;
  auto* work = const_cast<Frame::OnQueue*>(frame.on(row.queue));
  if (!work) {
    work = &frame.queues.emplace_back(
        Frame::OnQueue{row.queue, device_of(row.queue), row.start_ns, row.end_ns});
  }
  const double own_ns = devices_[work->device].add(row, follows && selected_.holds(row.frame));
  work->start_ns = std::min(work->start_ns, row.start_ns);
  work->end_ns = std::max(work->end_ns, row.end_ns);
  work->busy_ns += row.time_ns;
  work->own_ns += own_ns;
  frame.gpu_ns += own_ns;
  if (row.flags & flag::stalled) frame.stalled_ns += own_ns;
  frame.total.add(row);

  frame.may_draw = frame.may_draw || may_draw(row) || (rows_mix_types_ && row.events > 1);
  const uint64_t point = sampling_rank(row.identity.shaders + row.queue);
  frame.signature += (point ^ row.identity.type) * (2 * row.count + 1) + row.events;
  for (size_t i = 0; i < frame.content.size(); ++i) {
    frame.content[i] += static_cast<float>(static_cast<int16_t>(point >> 16 * i)) / 32768;
  }
  return frame.total.rows - 1;
}

void FrameLog::let_go_of_rows() {
  for (BusyTime& device : devices_) device.let_go_of_rows();
}

// Older captures do not say. But nothing is shown of a frame that draws nothing.
bool FrameLog::is_frameless(std::span<const Frame> frames) const {
  const FrameKind kind = sidecar_.frame_kind;
  if (kind != FrameKind::unknown) return kind == FrameKind::submit || kind == FrameKind::time;
  return 2 * static_cast<size_t>(std::ranges::count(frames, true, &Frame::may_draw)) <
         frames.size();
}

// Where the capture does not say, a GL context that has frames to itself stands for a window.
void FrameLog::find_windows(std::span<Frame> frames, uint32_t main_queue) const {
  const auto is_vulkan = [](const auto& queue) { return queue.second.api == "vulkan"; };
  const bool says = sidecar_.says_frame_kind || std::ranges::any_of(sidecar_.queues, is_vulkan);
  for (Frame& frame : frames) {
    frame.window = says                   ? sidecar_.window_of(frame.number)
                   : frame.on(main_queue) ? main_queue
                                          : frame.queues.back().queue;
  }
}

void FrameLog::find_periods(std::span<Frame> frames, bool frameless) const {
  const uint32_t main_queue = main_queue_of(frames);
  if (!frameless) find_windows(frames, main_queue);
  std::map<uint32_t, uint64_t> last_numbers;
  for (const Frame& frame : frames) last_numbers[frame.window] = frame.number;
  std::map<uint32_t, const Frame*> latest;  // By window, since the last frame that is missing.
  double latest_end_ns = 0;
  for (size_t i = 0; i < frames.size(); ++i) {
    Frame& frame = frames[i];
    const Frame* before =
        i > 0 && frame.number - frames[i - 1].number == step_ ? &frames[i - 1] : nullptr;
    if (!before) {
      latest.clear();
      latest_end_ns = frame.start_ns();
    }
    const Frame* own_before = std::exchange(latest[frame.window], &frame);
    // A window that takes another's place goes on from it.
    if (!own_before && before && last_numbers[before->window] == before->number)
      own_before = before;
    if (own_before) frame.period_ns = time_between(*own_before, frame, main_queue);
    if (!frameless && own_before && own_before == before) {
      frame.elapsed_ns = frame.period_ns;
    } else if (frameless || before) {
      frame.elapsed_ns = std::max(0.0, frame.end_ns() - latest_end_ns);
    }
    latest_end_ns = std::max(latest_end_ns, frame.end_ns());
  }
}

FrameList FrameLog::finish() && {
  FrameList list;
  std::vector<Frame>& frames = list.frames;
  frames.reserve(frames_.size());
  while (!frames_.empty()) frames.push_back(std::move(frames_.extract(frames_.begin()).mapped()));
  list.frameless = is_frameless(frames);
  find_periods(frames, list.frameless);
  std::erase_if(frames, [&](const Frame& frame) { return !selected_.holds(frame.number); });
  for (const BusyTime& device : devices_) {
    // Less than a nanosecond is rounding.
    std::ranges::copy_if(device.gaps(), std::back_inserter(list.gaps),
                         [](const IdleGap& gap) { return gap.ns() >= 1; });
  }
  std::ranges::stable_sort(list.gaps, std::greater(), &IdleGap::ns);
  list.gaps.resize(std::min<size_t>(list.gaps.size(), 10));
  return list;
}

}  // namespace drawmeter::report
