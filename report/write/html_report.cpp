#include "report/write/html_report.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "report/analysis/call_lanes.h"
#include "report/analysis/findings.h"
#include "report/common/text.h"
#include "report/write/json_report.h"

namespace drawmeter::report {

// The page around its data. The build makes these from page/ and from Debian's Chart.js.
extern const std::string_view page_before_data, page_after_data;

namespace {

// The page's size is shared out among its parts, which leaves over 2 MB to spare.
constexpr size_t bytes_per_table = 600'000;
constexpr size_t bytes_of_timelines = 3'000'000;
constexpr size_t numbers_in_charts = 60'000;
constexpr size_t max_chart_points = 3000;

// What a frame's timeline spans: its whole period, on the GPU and on the CPU.
struct Extent {
  TimeSpan span;  // On the capture's timeline.
  double to_monotonic_ns = 0;

  TimeSpan monotonic() const {
    return {span.start_ns + to_monotonic_ns, span.end_ns + to_monotonic_ns};
  }
};

Extent extent_of(const Analysis& analysis, uint64_t number) {
  const Frame& frame = *std::ranges::lower_bound(analysis.frames, number, {}, &Frame::number);
  Extent extent{
      {std::min(frame.start_ns(), frame.end_ns() - frame.period_ns.value_or(0)), frame.end_ns()},
      analysis.when_ran(frame).end_ns - frame.end_ns()};
  if (const CpuFrame* cpu = analysis.clocks_agree ? analysis.cpu.find(number) : nullptr) {
    extent.span = {std::min(extent.span.start_ns, cpu->start_ns - extent.to_monotonic_ns),
                   std::max(extent.span.end_ns, cpu->end_ns - extent.to_monotonic_ns)};
  }
  return extent;
}

// The longest calls that touch each frame's timeline, in the order of the file.
std::map<uint64_t, std::vector<Call>> calls_in(const Analysis& analysis,
                                               const std::vector<KeptFrame*>& frames) {
  constexpr size_t max_calls = 400;
  // Frames are this far apart at most while both are on one timeline.
  constexpr uint64_t reach = 16;
  std::map<uint64_t, TimeSpan> spans;
  std::map<uint64_t, std::vector<Call>> calls;
  if (!analysis.clocks_agree) return calls;
  for (const KeptFrame* frame : frames)
    spans[frame->number] = extent_of(analysis, frame->number).monotonic();
  read_calls(analysis.path, [&](const Call& call) {
    const bool is_long = call.ns() > 1e7;
    auto span =
        is_long ? spans.begin() : spans.lower_bound(call.frame - std::min(call.frame, reach));
    for (; span != spans.end() && (is_long || span->first <= call.frame + reach); ++span) {
      if (call.overlap_ns(span->second) == 0) continue;
      std::vector<Call>& kept = calls[span->first];
      kept.push_back(call);
      if (kept.size() > max_calls) kept.erase(std::ranges::min_element(kept, {}, &Call::ns));
    }
  });
  return calls;
}

// Writes a frame's slices as lists of numbers, and each text once. Times are nanoseconds.
class TimelineWriter final : public SliceSink {
 public:
  TimelineWriter(const KeptFrame& frame, const Extent& extent) : frame_(frame), extent_(extent) {
    SliceBuilder builder(*this);
    for (const KeptRow& row : frame.rows) builder.add(row);
    builder.finish();
  }

  void write(JsonWriter& json, const Analysis& analysis, std::span<const Call> calls) {
    json.object([&] {
      json.set("frame", frame_.number);
      json.set("period_us", to_us(frame_.period_ns));
      json.set("gpu_us", to_us(frame_.gpu_ns));
      json.set("length_us", to_us(extent_.span.ns()));
      write_calls(json, analysis, calls);
      json.set("joined", frame_.rows.size() < frame_.rows_seen);
      json.key("texts").list([&] {
        for (const std::string* text : texts_) json.value(*text);
      });
      json.key("slices").list([&] {
        for (const Slice& slice : slices_) write_slice(json, slice);
      });
    });
  }

 private:
  struct Slice {
    uint32_t queue;
    size_t depth;
    SliceKind kind;
    size_t name;
    double start_ns;
    double end_ns;
    // Only of a row:
    double busy_ns;
    uint64_t count;
    size_t shaders;
    size_t flags;
    uint64_t batch;
  };

  // In the order that timeline.js unpacks.
  void write_calls(JsonWriter& json, const Analysis& analysis, std::span<const Call> calls) {
    CallLanes lanes;
    json.key("calls").list([&] {
      for (const Call& call : calls) {
        std::string detail = call.bytes > 0 ? format_scaled(call.bytes, "B") : "";
        if (call.kind != CallKind::frame && !call.is_summed()) append_part(detail, ", ", call.name);
        if (call.cpu_ns) append_part(detail, ", ", format_ns(*call.cpu_ns) + " of CPU time");
        json.list([&] {
          json.value(text_id(thread_title(analysis.sidecar, call.thread)));
          json.value(lanes.place(call));
          json.value(text_id(slice_name(call)));
          json.value(std::round(call.start_ns - extent_.monotonic().start_ns));
          json.value(call.ns());
          json.value(text_id(detail));
          json.value(call.batches().first);
          json.value(call.batches().second);
        });
      }
    });
  }

  void begin(SliceKind kind, std::string_view name, double ns, const KeptRow& row) override {
    std::vector<size_t>& open = open_[row.queue];
    Slice slice{row.queue, open.size(), kind, text_id(name), ns, ns, row.time_ns, row.count};
    if (kind == SliceKind::row) {
      slice.shaders = text_id(row.site->shaders);
      slice.flags = text_id(flag_words(row.flags));
      slice.batch = row.batch;
    }
    open.push_back(slices_.size());
    slices_.push_back(slice);
  }

  void end(uint32_t queue, double ns) override {
    slices_[open_[queue].back()].end_ns = ns;
    open_[queue].pop_back();
  }

  size_t text_id(std::string_view text) {
    const auto [found, is_new] = ids_.try_emplace(shortened(text, 200), texts_.size());
    if (is_new) texts_.push_back(&found->first);
    return found->second;
  }

  // In the order that timeline.js unpacks.
  void write_slice(JsonWriter& json, const Slice& slice) const {
    json.list([&] {
      json.value(slice.queue);
      json.value(slice.depth);
      json.value(static_cast<int>(slice.kind));
      json.value(slice.name);
      json.value(std::round(slice.start_ns - extent_.span.start_ns));
      json.value(std::round(slice.end_ns - slice.start_ns));
      if (slice.kind != SliceKind::row) return;
      json.value(slice.busy_ns);
      json.value(slice.count);
      json.value(slice.shaders);
      json.value(slice.flags);
      json.value(slice.batch);
    });
  }

  const KeptFrame& frame_;
  const Extent extent_;
  std::vector<Slice> slices_;
  std::map<uint32_t, std::vector<size_t>> open_;
  std::unordered_map<std::string, size_t> ids_;
  std::vector<const std::string*> texts_;
};

// Thins the frame out until several such would fit the page. Empty if nothing helps.
std::string timeline_of(KeptFrame& frame, const Analysis& analysis, std::span<const Call> calls) {
  for (size_t rows = frame.rows.size(); rows > 0; rows /= 2) {
    frame.downsample(rows);
    JsonWriter json(0);
    TimelineWriter(frame, extent_of(analysis, frame.number)).write(json, analysis, calls);
    if (json.text().size() <= bytes_of_timelines / 5) return json.text();
  }
  return {};
}

void write_timelines(JsonWriter& json, const Analysis& analysis,
                     const std::vector<KeptFrame*>& frames) {
  std::map<uint64_t, std::vector<Call>> calls = calls_in(analysis, frames);
  size_t bytes = 0;
  json.key("timelines").list([&] {
    for (KeptFrame* frame : frames) {
      const std::string timeline = timeline_of(*frame, analysis, calls[frame->number]);
      bytes += timeline.size();
      if (bytes > bytes_of_timelines) return;
      if (!timeline.empty()) json.embed(timeline);
    }
  });
}

// If the frames are too many to chart, each stretch of them gives its worst, so no spike is lost.
std::vector<const Frame*> frames_to_chart(const Analysis& analysis) {
  const std::vector<Frame>& frames = analysis.frames;
  const size_t available =
      std::clamp<size_t>(numbers_in_charts / (analysis.counters.size() + 3), 2, max_chart_points);
  const size_t stretch =
      frames.size() <= available ? 1 : (2 * frames.size() + available - 1) / available;
  std::set<const Frame*> chosen;
  for (size_t first = 0; first < frames.size(); first += stretch) {
    const auto part = std::span(frames).subspan(first, std::min(stretch, frames.size() - first));
    chosen.insert(&*std::max_element(part.begin(), part.end(),
                                     [](auto& a, auto& b) { return a.gpu_ns < b.gpu_ns; }));
    chosen.insert(&*std::max_element(part.begin(), part.end(),
                                     [](auto& a, auto& b) { return a.period_ns < b.period_ns; }));
  }

  return {chosen.begin(), chosen.end()};
}

void write_charts(JsonWriter& json, const Analysis& analysis,
                  const std::vector<const Frame*>& frames) {
  const auto series = [&](std::string_view name, const auto& value_of) {
    json.key(name).list([&] {
      for (const Frame* frame : frames) json.value(value_of(*frame));
    });
  };
  json.key("chart").object([&] {
    series("frames", [](const Frame& frame) { return frame.number; });
    series("gpu_us", [](const Frame& frame) { return to_us(frame.gpu_ns); });
    series("period_us", [](const Frame& frame) { return to_us(frame.period_ns.value_or(NAN)); });
  });
  json.key("counter_charts").list([&] {
    for (size_t i = 0; i < analysis.counters.size(); ++i) {
      const Counter& counter = analysis.counters[i];
      json.object([&] {
        json.set("name", counter.name);
        json.set("unit", counter.unit);
        json.set("additive", counter.additive);
        series("values", [&](const Frame& frame) { return frame.total.counter(i, counter); });
      });
    }
  });
}

// Takes the costliest by both measures in turn, since the page sorts by either.
void write_table(JsonWriter& json, const Analysis& analysis, Dimension dimension) {
  const std::vector<Group>& by_total = analysis.by(dimension);
  const std::vector<const Group*> by_frame = analysis.sorted(dimension, Order::frame);
  const size_t end = json.text().size() + bytes_per_table;
  std::set<const Group*> written;
  json.object([&] {
    json.set("title", title_of(dimension));
    json.set("count", by_total.size());
    json.set("resolved", has_detail_for(analysis, dimension));
    json.key("groups").list([&] {
      for (size_t i = 0; i < by_total.size() && json.text().size() < end; ++i) {
        for (const Group* group : {by_frame[i], &by_total[i]}) {
          if (written.insert(group).second) write_group(json, analysis, *group);
        }
      }
    });
  });
}

}  // namespace

std::string html_report(const Analysis& analysis, KeptFrames& kept) {
  JsonWriter json(0);
  json.object([&] {
    write_summary(json, analysis);
    json.key("heading").list([&] {
      for (const std::string& line : describe_capture(analysis)) json.value(line);
    });
    json.set("frame_noun", frame_noun(analysis));
    json.set("scope", describe_scope(analysis));
    json.key("phase_lines").list([&] {
      for (size_t i = 0; analysis.phases.size() > 1 && i < analysis.phases.size(); ++i)
        json.value(describe_phase(analysis, i));
    });
    json.key("verdicts").list([&] {
      if (analysis.frames.empty()) return;
      json.value(describe_bottleneck(analysis));
      json.value(analysis.limit.sentence);
      json.value(describe_costliest(analysis));
    });
    json.set("pace", describe_pace(analysis));
    json.set("hitch_summary", describe_hitches(analysis));
    json.key("hitch_lines").list([&] {
      for (size_t i = 0; i < std::min<size_t>(analysis.hitches.size(), 10); ++i)
        json.value(describe_hitch(analysis.hitches[i]));
    });
    json.set("frame_step", analysis.frame_step);

    write_timelines(json, analysis, kept.in_order_of_interest(analysis));
    write_charts(json, analysis, frames_to_chart(analysis));
    json.key("tables").object([&] {
      for (const Dimension dimension : page_dimensions) {
        write_table(json.key(name_of(dimension)), analysis, dimension);
      }
    });
  });
  return std::string(page_before_data).append(json.text()).append(page_after_data);
}

}  // namespace drawmeter::report
