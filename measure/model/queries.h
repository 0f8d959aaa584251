// Counter queries around work: how a recording notes them, and how their readings get into rows.
//
// No query holds a stamp, so each lies within one row. A row may take several, where the API or the
// program's own queries cut it into pieces.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "measure/model/counters.h"
#include "measure/model/recording.h"
#include "perf/query_decoder.h"

namespace drawmeter {

// Which sources have a query around a piece of work. Bit N stands for the queue's source N.
struct ActiveQueries {
  uint32_t open = 0;
  uint32_t begun = 0;  // Those of them whose query begins here.
};

// The API's half of the queries.
class QueryWriter {
 public:
  // `work` comes next. Ends the queries that may not hold it, and begins those that can.
  virtual ActiveQueries begin_work(const Item& work) = 0;
  // Ends the open queries, because a stamp, a secondary or the recording's end comes next.
  virtual void cut() = 0;

 protected:
  ~QueryWriter() = default;
};

// What one source's queries read during an execution, in the order in which they began.
struct Readings {
  std::vector<perf::Value> raws;  // Those of the layout, for each query in turn.
  std::vector<Flags> flags;       // One for each query.

  // `results` is one result, or one for each view of a multiview pass; empty if it was lost.
  void add(const perf::QueryDecoder& decoder, uint32_t set_index,
           std::span<const std::byte> results);
};

// Follows a RowBuilder through an execution. If any event of a row lay outside a source's queries,
// the row has no value of that source.
class QueryReader {
 public:
  explicit QueryReader(QueueCounters counters) : counters_(std::move(counters)) {}

  bool has_counters() const { return counters_.raw_count() > 0; }
  void begin_execution(std::span<const Readings> readings);
  void set_active(ActiveQueries active) { active_ = active; }
  void open_row(Row& row);
  void take_work(bool is_event, Row& row);

 private:
  void take_reading(size_t source, Row& row);

  const QueueCounters counters_;
  std::span<const Readings> readings_;
  std::vector<size_t> next_reading_;
  ActiveQueries active_;
  uint32_t started_ = 0;  // The sources that have had a reading, or missed one, in the open row.
};

}  // namespace drawmeter
