#include "report/write/trace_export.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/analysis/nesting.h"
#include "report/common/text.h"

namespace drawmeter::report {
namespace {

class TraceExporter final : public SliceSink {
 public:
  TraceExporter(const Reader& reader, const ByteSink& out)
      : reader_(reader), counters_(reader.counters()), writer_(out) {
    const std::optional<Sidecar>& sidecar = reader.sidecar();
    if (sidecar && sidecar->pid != 0) {
      parent_ = 1;
      writer_.process_track(parent_, sidecar->pid, sidecar->program);
    }
  }

  void add(const Row& row) {
    const Track& track = track_of(row.queue);
    for (size_t i = 0; i < row.counters.size(); ++i) {
      if (std::isnan(row.counters[i])) continue;
      writer_.counter_value(track.counters[i], time_of(row.queue, row.start_ns),
                            time_of(row.queue, row.end_ns), row.counters[i]);
    }
    builder_.add(keeper_.keep(row));
  }

  void finish() { builder_.finish(); }

 private:
  struct Track {
    uint64_t number;
    std::vector<PerfettoWriter::CounterId> counters;
  };

  void begin(SliceKind kind, std::string_view name, double ns, const KeptRow& row) override {
    const std::string flags = flag_words(row.flags);
    std::vector<PerfettoWriter::Annotation> annotations;
    if (kind == SliceKind::row) {
      annotations = {{"count", row.count}, {"events", row.events}, {"time_us", row.time_ns / 1000}};
      if (!row.site->shaders.empty()) annotations.push_back({"shaders", row.site->shaders});
      if (!flags.empty()) annotations.push_back({"flags", flags});
    }
    writer_.begin_slice(track_of(row.queue).number, time_of(row.queue, ns), name, annotations);
  }

  void end(uint32_t queue, double ns) override {
    writer_.end_slice(track_of(queue).number, time_of(queue, ns));
  }

  uint64_t time_of(uint32_t queue, double ns) const {
    return std::llround(std::clamp(reader_.timeline().monotonic_ns(queue, ns), 0.0, 0x1p62));
  }

  const Track& track_of(uint32_t queue) {
    const auto [found, is_new] = tracks_.try_emplace(queue, Track{tracks_.size() + 2});
    Track& track = found->second;
    if (!is_new) return track;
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
  uint64_t parent_ = 0;
  std::map<uint32_t, Track> tracks_;
  RowKeeper keeper_;
  SliceBuilder builder_{*this};
};

}  // namespace

uint64_t export_trace(Reader& reader, FrameRange frames, const ByteSink& out) {
  TraceExporter exporter(reader, out);
  uint64_t count = 0;
  reader.read(frames, [&](std::span<const Row> rows) {
    for (const Row& row : rows) exporter.add(row);
    count += rows.size();
  });
  exporter.finish();
  return count;
}

}  // namespace drawmeter::report
