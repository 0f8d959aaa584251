// Writes rows to the output in whole lines, and counts what got there.
#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "measure/counter_columns.h"
#include "measure/output_file.h"
#include "measure/row_formatter.h"
#include "measure/tally.h"

namespace drawmeter {

// After a failure, which it reports once, it counts the events of all rows as unmeasured.
class CaptureWriter final : public RowSink {
 public:
  CaptureWriter(OutputFile& file, Tally& tally) : file_(file), tally_(tally) {}

  CounterColumns& counters() { return counters_; }

  // The counters' headings follow `header`.
  void open(std::string_view header);
  void add(const Row& row) override;
  void add(const CpuRow& row);
  void flush() { write_chunk(lines_.size()); }

  // These two may be read by any thread.
  bool is_open() const { return open_; }
  bool failed() const { return failed_; }

 private:
  struct Chunk {
    uint64_t rows = 0;
    uint64_t events = 0;
    uint64_t frames = 0;
    std::array<uint64_t, flag_specs.size()> flagged_rows{};
  };

  void end_line(size_t start, uint64_t events, uint64_t frame, uint64_t last_frame);
  void count_frames(uint64_t frame, uint64_t last_frame);
  void write_chunk(size_t size);
  bool succeeded(const std::string& error);

  OutputFile& file_;
  Tally& tally_;
  RowFormatter formatter_;
  CounterColumns counters_;
  std::atomic<bool> open_{false};
  std::atomic<bool> failed_{false};
  TextBuffer lines_;
  Chunk chunk_;
  std::vector<std::optional<uint64_t>> last_end_;  // By queue.
  // Queues finish in any order, so a frame may come up again.
  std::set<uint64_t> recent_frames_;
  std::optional<uint64_t> last_frame_;
};

}  // namespace drawmeter
