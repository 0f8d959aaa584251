// The counter sources of one queue, and how a row holds their raw values.
#pragma once

#include <span>
#include <vector>

#include "measure/model/row.h"
#include "perf/layout.h"

namespace drawmeter {

// `Row::raws` has the raw values of each source in turn. Those of a source that brackets work are
// filled in as the row is built; a later stage may fill in any other's.
class QueueCounters {
 public:
  struct Source {
    perf::Layout layout;
    size_t first = 0;

    std::span<perf::Value> of(Row& row) const { return {&row.raws[first], layout.raws.size()}; }
    std::span<const perf::Value> of(const Row& row) const {
      return {&row.raws[first], layout.raws.size()};
    }
  };

  // Returns the source's index. Those that bracket work must come first.
  size_t add(perf::Layout layout);

  const std::vector<Source>& sources() const { return sources_; }
  size_t raw_count() const { return raw_count_; }

  // Gives `row` the raw values of both, before their times and events are added up.
  void join(Row& row, const Row& next) const;

 private:
  std::vector<Source> sources_;
  size_t raw_count_ = 0;
};

}  // namespace drawmeter
