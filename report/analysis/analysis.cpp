#include "report/analysis/analysis.h"

#include <algorithm>

#include "report/analysis/grouper.h"
#include "report/read/numbers.h"

namespace drawmeter::report {
namespace {

void count_row(Analysis& analysis, const Row& row) {
  analysis.rows_in_passes += row.pass != 0;
  analysis.rows_of_many_events += row.events > 1 && !(row.flags & flag::merged);
  for (size_t i = 0; row.flags != 0 && i < flag_specs.size(); ++i) {
    analysis.flagged_rows[i] += (row.flags & flag_specs[i].bit) != 0;
  }
}

uint64_t frame_step_of(const std::optional<Sidecar>& sidecar) {
  uint64_t step = 0;
  const bool merges_frames = sidecar && sidecar->mode == "frame" &&
                             read_digits(sidecar->option("interval").value_or(""), step);
  return merges_frames ? std::max<uint64_t>(step, 1) : 1;
}

std::optional<TimeSpan> span_of(const std::vector<Frame>& frames, const Timeline& timeline) {
  if (frames.empty() || !timeline.has_cpu_clock()) return std::nullopt;
  const Frame::OnQueue &first = frames.front().queues[0], &last = frames.back().queues[0];
  return TimeSpan{timeline.monotonic_ns(first.queue, first.start_ns),
                  timeline.monotonic_ns(last.queue, last.end_ns)};
}

std::vector<Group> frame_groups(const Analysis& analysis) {
  std::vector<Group> groups;
  groups.reserve(analysis.frames.size());
  for (const Frame& frame : analysis.frames) {
    groups.push_back({.key = std::to_string(frame.number),
                      .first_seen = static_cast<uint32_t>(groups.size()),
                      .total = frame.total});
  }
  std::stable_sort(groups.begin(), groups.end(),
                   [](const Group& a, const Group& b) { return a.total.ns > b.total.ns; });
  return groups;
}

}  // namespace

std::vector<const Group*> Analysis::by_typical_cost(Dimension dimension) const {
  std::vector<const Group*> ranked;
  for (const Group& group : by(dimension)) ranked.push_back(&group);
  std::stable_sort(ranked.begin(), ranked.end(), [](const Group* a, const Group* b) {
    return a->frame_ns.value > b->frame_ns.value;
  });
  return ranked;
}

Analysis analyse(Reader& reader, const Request& request) {
  Analysis analysis{.file = reader.name(),
                    .sidecar = reader.sidecar(),
                    .counters = reader.counters(),
                    .from_mesa = !reader.layout().has(Column::queue),
                    .frame_step = frame_step_of(reader.sidecar())};
  Grouper grouper(request.dimensions, request.exact_labels);
  FrameLog log;
  reader.read(request.frames, [&](std::span<const Row> rows) {
    for (const Row& row : rows) {
      count_row(analysis, row);
      grouper.add(row, log.add(row));
    }
    if (request.observer) request.observer(rows);
  });
  analysis.skipped_lines = reader.skipped_lines();
  analysis.warnings = reader.warnings();
  analysis.frames = std::move(log).finish(analysis.frame_step);
  for (const Frame& frame : analysis.frames) analysis.total.add(frame.total);
  analysis.when = span_of(analysis.frames, reader.timeline());
  analysis.stats = frame_stats_of(analysis.frames);
  const size_t warm_up = analysis.stats.warm_up_frames;
  analysis.groups = std::move(grouper).finish(warm_up == 0 ? 0 : analysis.frames[warm_up].number);
  if (std::count(request.dimensions.begin(), request.dimensions.end(), Dimension::frame) > 0) {
    analysis.groups[static_cast<size_t>(Dimension::frame)] = frame_groups(analysis);
  }
  return analysis;
}

}  // namespace drawmeter::report
