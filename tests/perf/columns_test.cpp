// From the raw values of rows to their cells.
#include <gmock/gmock.h>

#include "measure/output/counter_columns.h"
#include "measure/rows/row_merger.h"

namespace drawmeter {
namespace {

using perf::Value;

// Hits and requests, and a column that is the one in percent of the other.
QueueCounters hit_rate() {
  const auto rate = [](std::span<const Value> raws) {
    return Value::floating(100 * raws[0].as_double() / raws[1].as_double());
  };
  QueueCounters counters;
  counters.add({.source = "oa",
                .raws = {perf::Join::sum, perf::Join::sum},
                .columns = {{{.name = "Hit, Rate", .unit = perf::Unit::percent}, rate}}});
  return counters;
}

struct Cells final : Sink {
  void add(const Row& row) override { columns.append_cells(row, text); }

  CounterColumns columns;
  TextBuffer text;
};

std::string frame_of(const std::vector<Row>& rows) {
  Cells cells;
  cells.columns.add_columns(hit_rate());
  cells.columns.add_queue(hit_rate());
  RowMerger merger({.mode = Mode::frame}, cells, hit_rate());
  for (const Row& row : rows) merger.add(row);
  merger.flush();
  return std::string(cells.text.text());
}

Row row_of(uint64_t hits, uint64_t requests) {
  return {.busy = 10, .events = 1, .raws = {Value::integer(hits), Value::integer(requests)}};
}

TEST(CounterColumns, AFramesPercentageComesFromItsSumsAndNotFromItsRows) {
  EXPECT_EQ(frame_of({row_of(1, 1), row_of(0, 7)}), ",12.5");
}

TEST(CounterColumns, AFrameWithUncountedEventsHasNoValueButAnEmptyPassIsNoLoss) {
  const Row empty_pass{.raws = {{}, {}}}, uncounted{.events = 1, .raws = {{}, {}}};
  EXPECT_EQ(frame_of({row_of(1, 2), uncounted, row_of(1, 2)}), ",");
  EXPECT_EQ(frame_of({empty_pass, row_of(1, 2), empty_pass}), ",50");
}

TEST(CounterColumns, QueuesFillOnlyTheirOwnAndLateOnesAreReported) {
  perf::Layout layout{.source = "stats"};
  layout.add_plain({.name = "n"});
  QueueCounters other;
  other.add(layout);
  Cells cells;
  cells.columns.add_columns(other);
  cells.columns.add_columns(hit_rate());
  cells.columns.add_columns(other);
  EXPECT_EQ(cells.columns.fix_header(), ",stats:n,\"oa:Hit, Rate\"");

  layout.source = "khr";
  other.add(layout);
  testing::internal::CaptureStderr();
  cells.columns.add_columns(other);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("khr: a device"));
  cells.columns.add_queue(hit_rate());
  cells.columns.add_queue(other);
  cells.add(row_of(1, 4));
  cells.add({.queue = 1, .raws = {Value::integer(7), Value::integer(8)}});
  EXPECT_EQ(cells.text.text(), ",,25,7,");
}

}  // namespace
}  // namespace drawmeter
