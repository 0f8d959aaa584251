// The capture's counter columns. Devices may differ, so they are those of any queue that is known
// when the header is written, and each row fills the ones that its queue has.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text_buffer.h"
#include "measure/model/counters.h"

namespace drawmeter {

class CounterColumns {
 public:
  struct Column {
    std::string heading;
    perf::Counter counter;
    bool stalls = false;
  };

  // Before the header, this adds columns. After it, the user is told of those that come too late.
  void add_columns(const QueueCounters& counters);
  // What the header's line ends with.
  std::string fix_header();
  const std::vector<Column>& columns() const { return columns_; }

  // Queues come in the order of their numbers.
  void add_queue(const QueueCounters& counters);
  // Derives the row's cells, and appends them with a comma before each.
  void append_cells(const Row& row, TextBuffer& line) const;

 private:
  struct Cell {
    perf::Formula formula;  // Empty if the queue lacks the column.
    size_t first = 0;
    size_t count = 0;
  };

  std::optional<size_t> find(const std::string& heading) const;

  std::vector<Column> columns_;
  std::vector<std::vector<Cell>> cells_;  // By queue and column.
  bool fixed_ = false;
};

}  // namespace drawmeter
