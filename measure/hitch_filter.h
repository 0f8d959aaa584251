// The `hitch` option: keeps recent frames in memory and passes on only the slow ones.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "config/options.h"
#include "measure/row.h"
#include "measure/tally.h"

namespace drawmeter {

class HitchFilter final : public RowSink {
 public:
  // The rows that it holds count against `budget`.
  HitchFilter(const Options& options, RowSink& sink, Tally& tally, RowBudget& budget);

  void add(const Row& row) override;
  // More than the limit passed between this frame's boundaries.
  void mark_slow(uint64_t frame) { frames_[frame].slow = true; }

  // Judges the frames before `settled`, of which no more rows will come. `current` is the frame
  // that the program is in.
  void settle(uint64_t settled, uint64_t current);
  // Judges all frames, and lets go of those that were kept as history.
  void flush();

 private:
  struct Frame {
    std::vector<Row> rows;
    std::map<uint32_t, double> busy_ns;  // By queue.
    bool slow = false;
  };

  void judge_before(uint64_t end);
  void pass_on(const Frame& frame);
  void pass_over_before(uint64_t end);

  const double limit_ns_;
  const uint64_t history_;
  RowSink& sink_;
  Tally& tally_;
  RowBudget& budget_;
  std::map<uint64_t, Frame> frames_;
};

}  // namespace drawmeter
