#include "report/write/trace_export.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/analysis/call_lanes.h"
#include "report/analysis/nesting.h"
#include "report/common/text.h"

namespace drawmeter::report {
namespace {

class TraceExporter final : public SliceSink {
 public:
  TraceExporter(const Reader& reader, const ByteSink& out)
      : reader_(reader),
        counters_(reader.counters()),
        writer_(out),
        has_calls_(has_calls(reader.path()) && reader.sidecar()) {
    const std::optional<Sidecar>& sidecar = reader.sidecar();
    if (sidecar && sidecar->pid != 0) {
      parent_ = 1;
      writer_.process_track(parent_, sidecar->pid, sidecar->program);
    }
  }

  void add(const Row& row) {
    const Track& track = track_of(row.queue);
    for (size_t i = 0; i < track.counters.size(); ++i) {
      if (std::isnan(row.counters[i])) continue;
      writer_.counter_value(track.counters[i], time_of(row.queue, row.start_ns),
                            time_of(row.queue, row.end_ns), row.counters[i]);
    }
    builder_.add(keeper_.keep(row));
  }

  // Returns the warnings about the calls.
  std::vector<std::string> finish(FrameRange frames) {
    builder_.finish();
    if (!has_calls_ || !reader_.timeline().has_cpu_clock()) return {};
    return read_calls(reader_.path(), [&](const Call& call) {
      if (frames.holds(call.frame)) add(call);
    });
  }

 private:
  struct Track {
    uint64_t number = 0;
    std::vector<PerfettoWriter::CounterId> counters;
    uint64_t batch = 0;
  };

  void add(const Call& call) {
    constexpr uint64_t most_flows = 1000;
    std::vector<PerfettoWriter::Annotation> annotations;
    if (call.cpu_ns) annotations.push_back({"cpu_us", *call.cpu_ns / 1000});
    if (call.bytes > 0) annotations.push_back({"bytes", call.bytes});
    if (!call.name.empty()) annotations.push_back({"name", call.name});
    std::vector<uint64_t> flows;
    const auto [first, last] = call.batches();
    for (uint64_t i = 0; first > 0 && i <= std::min(last - first, most_flows); ++i)
      flows.push_back(first + i);
    const uint64_t track = lane_of(call.thread, lanes_.place(call));
    writer_.begin_slice(track, call.start_ns, slice_name(call), annotations, flows);
    writer_.end_slice(track, call.end_ns);
  }

  // The calls are on the thread's own track, so that they stand beside a system trace's slices.
  uint64_t lane_of(uint64_t thread, size_t lane) {
    if (const auto found = lane_tracks_.find({thread, lane}); found != lane_tracks_.end())
      return found->second;
    const uint64_t parent =
        lane == CallLanes::call_lane ? 0 : lane_of(thread, CallLanes::call_lane);
    const uint64_t track = lane_tracks_[{thread, lane}] = ++last_track_;
    const Sidecar& sidecar = reader_.sidecar().value();
    if (parent != 0) {
      writer_.track(track, lane == CallLanes::frame_lane ? "frames" : "recordings and short calls",
                    parent);
    } else {
      writer_.thread_track(track, sidecar.pid, thread,
                           sidecar.threads.contains(thread) ? sidecar.threads.at(thread) : "");
    }
    return track;
  }

  void begin(SliceKind kind, std::string_view name, double ns, const KeptRow& row) override {
    const std::string flags = flag_words(row.flags);
    std::vector<PerfettoWriter::Annotation> annotations;
    if (kind == SliceKind::row) {
      annotations = {{"count", row.count}, {"events", row.events}, {"time_us", row.time_ns / 1000}};
      if (!row.site->shaders.empty()) annotations.push_back({"shaders", row.site->shaders});
      if (!flags.empty()) annotations.push_back({"flags", flags});
    }
    Track& track = track_of(row.queue);
    const bool starts_batch =
        has_calls_ && kind == SliceKind::row && std::exchange(track.batch, row.batch) != row.batch;
    writer_.begin_slice(track.number, time_of(row.queue, ns), name, annotations,
                        std::span(&row.batch, starts_batch ? 1 : 0));
  }

  void end(uint32_t queue, double ns) override {
    writer_.end_slice(track_of(queue).number, time_of(queue, ns));
  }

  uint64_t time_of(uint32_t queue, double ns) const {
    return std::llround(std::clamp(reader_.timeline().monotonic_ns(queue, ns), 0.0, 0x1p62));
  }

  Track& track_of(uint32_t queue) {
    const auto [found, is_new] = tracks_.try_emplace(queue);
    Track& track = found->second;
    if (!is_new) return track;
    track.number = ++last_track_;
    std::string name = fmt::format("GPU queue {}", queue);
    if (const auto& sidecar = reader_.sidecar(); sidecar && sidecar->queues.contains(queue)) {
      append_part(name, ": ", sidecar->queues.at(queue).device);
    }
    writer_.track(track.number, name, parent_);
    // Queues overlap in time, so they cannot share a counter's track.
    for (Counter counter : counters_) {
      if (queue != 0) counter.name += fmt::format(" (queue {})", queue);
      track.counters.push_back(writer_.add_counter(std::move(counter)));
    }
    return track;
  }

  const Reader& reader_;
  std::vector<Counter> counters_;
  PerfettoWriter writer_;
  const bool has_calls_;
  uint64_t parent_ = 0;
  uint64_t last_track_ = 1;
  CallLanes lanes_;
  std::map<std::pair<uint64_t, size_t>, uint64_t> lane_tracks_;
  std::map<uint32_t, Track> tracks_;
  RowKeeper keeper_;
  SliceBuilder builder_{*this};
};

}  // namespace

Exported export_trace(Reader& reader, FrameRange frames, const ByteSink& out) {
  TraceExporter exporter(reader, out);
  uint64_t count = 0;
  reader.read(frames, [&](std::span<const Row> rows) {
    for (const Row& row : rows) exporter.add(row);
    count += rows.size();
  });
  return {count, exporter.finish(frames)};
}

}  // namespace drawmeter::report
