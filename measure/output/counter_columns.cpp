#include "measure/output/counter_columns.h"

#include <cmath>

#include "base/os/log.h"
#include "measure/format/csv.h"

namespace drawmeter {

void CounterColumns::add_columns(const QueueCounters& counters) {
  for (const QueueCounters::Source& source : counters.sources()) {
    const perf::Layout& layout = source.layout;
    for (const perf::Column& column : layout.columns) {
      const std::string heading = layout.heading(column);
      if (find(heading)) continue;
      if (!fixed_) {
        columns_.push_back({heading, column.counter, layout.stalls});
      } else {
        log_once(layout.source + ": a device or context that came after the capture's header has " +
                     "counters with no column, such as '" + column.counter.name +
                     "'; let the program use only that one, or leave the other API out with nogl "
                     "or novk",
                 layout.source);
      }
    }
  }
}

std::string CounterColumns::fix_header(std::span<const UserFormula> formulas) {
  fixed_ = true;
  std::string text;
  std::vector<std::string> headings;
  for (const Column& column : columns_)
    text += ',' + format_text(headings.emplace_back(column.heading));
  std::vector<Error> notices;
  for (const UserFormula& formula : formulas) {
    user_columns_.emplace_back(formula, headings, notices);
    text += ',' + format_text(formula.heading());
  }
  for (const Error& notice : notices) log_once(notice.text());
  return text;
}

void CounterColumns::add_queue(const QueueCounters& counters) {
  std::vector<Cell>& cells = cells_.emplace_back(columns_.size());
  for (const QueueCounters::Source& source : counters.sources()) {
    for (const perf::Column& column : source.layout.columns) {
      if (const std::optional<size_t> index = find(source.layout.heading(column))) {
        cells[*index] = {column.formula, source.first, source.layout.raws.size()};
      }
    }
  }
}

void CounterColumns::append_cells(const Row& row, TextBuffer& line) {
  const auto append = [&line](perf::Value value) {
    line.append(",");
    line.extend_to(value.write(line.reserve(perf::Value::longest_text)));
  };
  values_.clear();
  for (const Cell& cell : cells_[row.queue]) {
    append(values_.emplace_back(
        cell.formula ? cell.formula(std::span(row.raws).subspan(cell.first, cell.count))
                     : perf::Value()));
  }
  for (const perf::UserColumn& column : user_columns_) {
    // In whole nanoseconds, as the row shows it.
    const double time_us = std::nearbyint(static_cast<double>(row.busy) * row.tick_ns) / 1000;
    append(column.evaluate(
        {time_us, static_cast<double>(row.count), static_cast<double>(row.events)}, values_));
  }
}

std::optional<size_t> CounterColumns::find(const std::string& heading) const {
  for (size_t index = 0; index < columns_.size(); ++index) {
    if (columns_[index].heading == heading) return index;
  }
  return std::nullopt;
}

}  // namespace drawmeter
