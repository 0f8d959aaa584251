#include "measure/capture_writer.h"

#include "config/message.h"

namespace drawmeter {

void CaptureWriter::open(std::string_view header) {
  if (!succeeded(file_.open())) return;
  open_ = true;
  succeeded(file_.write(std::string(header) + counters_.fix_header() + '\n'));
}

void CaptureWriter::add(const Row& row) {
  if (row.queue >= last_end_.size()) last_end_.resize(row.queue + 1);
  std::optional<uint64_t>& last_end = last_end_[row.queue];
  const uint64_t idle = row.start - last_end.value_or(row.start);
  last_end = row.end;
  std::string_view line = formatter_.format(row, idle);
  if (!counters_.columns().empty()) {
    counted_line_ = line.substr(0, line.size() - 1);
    counters_.append_cells(row, counted_line_);
    line = counted_line_ += '\n';
  }
  add_line(line, row.events, row.frame, row.last_frame);
  for (size_t i = 0; row.flags != 0 && i < flag_specs.size(); ++i) {
    chunk_.flagged_rows[i] += (row.flags & flag_specs[i].bit) != 0;
  }
}

void CaptureWriter::add(const CpuRow& row) {
  add_line(format_cpu_row(row), row.events, row.frame, row.frame);
}

void CaptureWriter::add_line(std::string_view line, uint64_t events, uint64_t frame,
                             uint64_t last_frame) {
  constexpr size_t frames_remembered = 4096;
  if (lines_.size() + line.size() > file_.chunk_size()) flush();
  lines_ += line;
  ++chunk_.rows;
  chunk_.events += events;
  if (last_frame_ == frame && frame == last_frame) return;
  for (; frame <= last_frame; ++frame) {
    chunk_.frames += recent_frames_.insert(frame).second;
    if (recent_frames_.size() > frames_remembered) recent_frames_.erase(recent_frames_.begin());
  }
  last_frame_ = last_frame;
}

void CaptureWriter::flush() {
  if (lines_.empty()) return;
  if (!failed_ && succeeded(file_.write(lines_))) {
    tally_.rows += chunk_.rows;
    tally_.events_written += chunk_.events;
    tally_.frames += chunk_.frames;
    for (size_t i = 0; i < flag_specs.size(); ++i) tally_.flagged_rows[i] += chunk_.flagged_rows[i];
  } else {
    tally_.count_unmeasured(Unmeasured::output_failed, chunk_.events);
  }
  lines_.clear();
  chunk_ = {};
}

bool CaptureWriter::succeeded(const std::string& error) {
  if (error.empty()) return true;
  say(error + " (measuring is off)");
  failed_ = true;
  return false;
}

}  // namespace drawmeter
