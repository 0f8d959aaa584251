#include "report/live/recent_frames.h"

#include <algorithm>
#include <utility>

#include "measure/format/calls.h"
#include "report/read/numbers.h"

namespace drawmeter::report {
namespace {

constexpr size_t bytes_beside_a_run = 150;

// The columns before it hold only numbers, so none is quoted.
std::optional<uint64_t> frame_in(std::string_view line, size_t column, char separator) {
  for (; column > 0; --column) {
    const size_t end = line.find(separator);
    if (end == line.npos) return std::nullopt;
    line.remove_prefix(end + 1);
  }
  uint64_t frame = 0;
  if (!read_digits(line.substr(0, line.find(separator)), frame)) return std::nullopt;
  return frame;
}

}  // namespace

void RecentFrames::Log::add(std::string_view lines, bool after_gap, const SharedText& sidecar) {
  while (after_gap && !runs.empty()) drop_oldest();
  if (after_gap) first_whole_frame = UINT64_MAX;
  std::string text;
  Run run{.earlier_sidecar = sidecar};
  const auto end_run = [&] {
    if (run.lines == 0) return;
    if (first_whole_frame == UINT64_MAX) first_whole_frame = run.frame + 1;
    bytes += text.size() + bytes_beside_a_run;
    run.text = std::make_shared<std::string>(text);
    runs.push_back(run);
    run.lines = 0;
    text.clear();
  };
  while (!lines.empty()) {
    const std::string_view line = take_line(lines);
    const std::optional<uint64_t> frame = frame_in(line, frame_column, separator);
    if (!frame) continue;
    if (*frame != run.frame) end_run();
    run.frame = *frame;
    ++run.lines;
    text.append(line) += '\n';
  }
  end_run();
  while (bytes > most_bytes) drop_oldest();
}

void RecentFrames::Log::drop_oldest() {
  first_whole_frame = std::max(first_whole_frame, runs.front().frame + 1);
  bytes -= runs.front().text->size() + bytes_beside_a_run;
  runs.pop_front();
}

void RecentFrames::add_rows(std::string_view lines, bool after_gap) {
  if (!knows_layout_ && !lines.empty()) {
    const CaptureText start{.rows = std::string(lines)};
    const Layout layout = Reader(name_, {}, &start).layout();
    rows_.frame_column = layout.position(Column::frame);
    rows_.separator = layout.separator;
    for (std::string_view rest = lines; !rest.empty() && rows_.header.empty();) {
      const std::string_view line = take_line(rest);
      if (frame_in(line, rows_.frame_column, rows_.separator)) break;
      if (layout_of_header(line)) rows_.header = std::string(line) + '\n';
    }
    knows_layout_ = true;
  }
  rows_.add(lines, after_gap, sidecar_);
}

void RecentFrames::add_calls(std::string_view lines, bool after_gap) {
  if (calls_.header.empty() && lines.starts_with(calls_header))
    calls_.header = lines.substr(0, lines.find('\n') + 1);
  calls_.add(lines, after_gap, nullptr);
}

void RecentFrames::settle(double kept_ns, bool is_finished) {
  ends_.clear();
  if (rows_.runs.empty()) return;
  CaptureText last_rows{.rows = rows_.header, .sidecar = *sidecar_};
  for (const Run& run : rows_.runs) {
    const std::string& text = *run.text;
    last_rows.rows.append(text, text.rfind('\n', text.size() - 2) + 1);
  }
  Reader(name_, {}, &last_rows).read({}, [&](std::span<const Row> rows) {
    for (const Row& row : rows) {
      if (row.frame < rows_.first_whole_frame) continue;
      double& end_ns = ends_.try_emplace(row.frame, row.end_ns).first->second;
      end_ns = std::max(end_ns, row.end_ns);
    }
  });
  if (!is_finished && !ends_.empty()) ends_.erase(std::prev(ends_.end()));
  if (ends_.empty()) return;
  // One frame more is kept, as a lead-in.
  const double start_ns = ends_.rbegin()->second - kept_ns;
  while (ends_.size() > 2 && std::next(ends_.begin())->second <= start_ns)
    ends_.erase(ends_.begin());
  for (Log* log : {&rows_, &calls_}) {
    while (!log->runs.empty() && log->runs.front().frame < ends_.begin()->first) log->drop_oldest();
  }
}

Excerpt RecentFrames::last(double ns, bool lead_in) const {
  const auto newest = std::prev(ends_.end());
  auto first = newest;
  while (first != ends_.begin() && std::prev(first)->second > newest->second - ns) --first;
  const auto before = first == ends_.begin() ? first : std::prev(first);
  Excerpt excerpt{.text = {.rows = rows_.header, .calls = calls_.header},
                  .frames = {first->first, newest->first},
                  .ns = newest->second - before->second};
  const auto start = lead_in ? before : first;
  const FrameRange frames{start->first, newest->first};
  uint64_t rows = 0;
  SharedText earlier;
  for (const Run& run : rows_.runs) {
    if (!frames.holds(run.frame)) continue;
    excerpt.text.rows += *run.text;
    rows += run.lines;
    if (!earlier) earlier = run.earlier_sidecar;
  }
  for (const Run& run : calls_.runs) {
    const bool is_whole = !calls_.header.empty() && run.frame >= calls_.first_whole_frame;
    if (is_whole && frames.holds(run.frame)) excerpt.text.calls += *run.text;
  }
  excerpt.text.sidecar =
      sidecar_of_part(*sidecar_, earlier ? *earlier : "", rows, std::distance(start, ends_.end()));
  return excerpt;
}

}  // namespace drawmeter::report
