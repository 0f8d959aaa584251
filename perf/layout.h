// What an opened source delivers: raw values, and the columns that are derived from them.
//
// A row carries raw values until it is written. Rows are joined by joining those, and only then are
// the columns derived, so a frame's percentage is that of the frame and no mean of percentages.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "perf/counter.h"
#include "perf/value.h"

namespace drawmeter::perf {

// How a raw value of two spans of work follows from that of each.
enum class Join : uint8_t {
  sum,
  mean,      // Weighted by time, for a rate or level that a driver has already computed.
  greatest,  // Also for a mark that is 0 or 1.
};

// May be called on any thread, and after its source has been closed.
using Formula = std::function<Value(std::span<const Value> raws)>;

// The formula of a counter that is simply one of the raw values.
Formula raw_value(size_t index);

struct Column {
  Counter counter;
  Formula formula;
};

struct Layout {
  std::string source;
  std::vector<Join> raws;  // One entry per raw value.
  std::vector<Column> columns;
  bool stalls = false;  // Reading it stalls the GPU, and so changes the times.

  // Adds a raw value, and the column that shows it as it is.
  void add_plain(const Counter& counter);
  std::string heading(const Column& column) const { return source + ":" + column.counter.name; }
};

// A part of a whole is no value of the whole, so if either is nothing, the result is nothing.
Value join(Join how, Value first, double first_time, Value second, double second_time);

}  // namespace drawmeter::perf
