// The capture's counter columns. Devices may differ, so they are those of any queue that is known
// when the header is written, and each row fills the ones that its queue has.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text_buffer.h"
#include "measure/model/counters.h"
#include "perf/user_column.h"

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
  // What the header's line ends with. The formulas' columns come last.
  std::string fix_header(std::span<const UserFormula> formulas = {});
  const std::vector<Column>& columns() const { return columns_; }
  const std::vector<perf::UserColumn>& user_columns() const { return user_columns_; }
  bool empty() const { return columns_.empty() && user_columns_.empty(); }

  // Queues come in the order of their numbers.
  void add_queue(const QueueCounters& counters);
  // Derives the row's cells, and appends them with a comma before each.
  void append_cells(const Row& row, TextBuffer& line);

 private:
  struct Cell {
    perf::Formula formula;  // Empty if the queue lacks the column.
    size_t first = 0;
    size_t count = 0;
  };

  std::optional<size_t> find(const std::string& heading) const;

  std::vector<Column> columns_;
  std::vector<std::vector<Cell>> cells_;  // By queue and column.
  std::vector<perf::UserColumn> user_columns_;
  std::vector<perf::Value> values_;  // The row at hand's, by column.
  bool fixed_ = false;
};

}  // namespace drawmeter
