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
  const size_t start = lines_.size();
  formatter_.format(row, idle, lines_);
  if (!counters_.columns().empty()) counters_.append_cells(row, lines_);
  end_line(start, row.events, row.frame, row.last_frame);
  for (size_t i = 0; row.flags != 0 && i < flag_specs.size(); ++i) {
    chunk_.flagged_rows[i] += (row.flags & flag_specs[i].bit) != 0;
  }
}

void CaptureWriter::add(const CpuRow& row) {
  const size_t start = lines_.size();
  format_cpu_row(row, lines_);
  end_line(start, row.events, row.frame, row.frame);
}

inline void CaptureWriter::end_line(size_t start, uint64_t events, uint64_t frame,
                                    uint64_t last_frame) {
  lines_.append("\n");
  if (lines_.size() > file_.chunk_size()) write_chunk(start);
  ++chunk_.rows;
  chunk_.events += events;
  if (last_frame_ != frame || frame != last_frame) count_frames(frame, last_frame);
}

void CaptureWriter::count_frames(uint64_t frame, uint64_t last_frame) {
  constexpr size_t frames_remembered = 4096;
  for (; frame <= last_frame; ++frame) {
    chunk_.frames += recent_frames_.insert(frame).second;
    if (recent_frames_.size() > frames_remembered) recent_frames_.erase(recent_frames_.begin());
  }
  last_frame_ = last_frame;
}

void CaptureWriter::write_chunk(size_t size) {
  if (size == 0) return;
  if (!failed_ && succeeded(file_.write(lines_.text().substr(0, size)))) {
    tally_.rows += chunk_.rows;
    tally_.events_written += chunk_.events;
    tally_.frames += chunk_.frames;
    for (size_t i = 0; i < flag_specs.size(); ++i) tally_.flagged_rows[i] += chunk_.flagged_rows[i];
  } else {
    tally_.count_unmeasured(Unmeasured::output_failed, chunk_.events);
  }
  lines_.remove_prefix(size);
  chunk_ = {};
}

bool CaptureWriter::succeeded(const std::string& error) {
  if (error.empty()) return true;
  say(error + " (measuring is off)");
  failed_ = true;
  return false;
}

}  // namespace drawmeter
