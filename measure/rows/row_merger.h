// Joins the rows of one queue's command buffers, for `frame` mode and for `batch` with an interval.
#pragma once

#include <cstdint>

#include "config/options.h"
#include "measure/model/counters.h"
#include "measure/model/sink.h"

namespace drawmeter {

class RowMerger final : public Sink {
 public:
  RowMerger(const Options& options, Sink& sink, QueueCounters counters = {});

  // The coming rows cannot be joined with any of frame `merge_until` or later.
  void expect(uint64_t merge_until);
  void add(const Row& row) override;
  // Where rows go in: past the merger, if it has nothing to join.
  Sink& entrance() { return most_rows_ == 1 ? sink_ : *this; }

  // Passes on the open row if it cannot grow, now that no row of a frame before `frame` will come.
  void settle(uint64_t frame);
  void flush();

 private:
  const uint64_t most_rows_;
  Sink& sink_;
  const QueueCounters counters_;
  uint64_t merge_until_ = 0;
  uint64_t rows_ = 0;
  Row open_;
};

}  // namespace drawmeter
