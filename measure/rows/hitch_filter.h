// The `hitch` option: keeps recent frames in memory and passes on only the slow ones.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "config/options.h"
#include "measure/model/sink.h"
#include "measure/model/tally.h"

namespace drawmeter {

class HitchFilter final : public Sink {
 public:
  // The rows that it holds count against `budget`.
  HitchFilter(const Options& options, Sink& sink, Tally& tally, RowBudget& budget);

  void add(const Row& row) override;
  void note(const Record& record) override;

 private:
  struct Frame {
    std::vector<Row> rows;
    std::map<uint32_t, double> busy_ns;  // By queue.
    bool slow = false;
  };

  void settle(const RoundEnd& round);
  void judge_before(uint64_t end);
  void pass_on(const Frame& frame);
  void pass_over_before(uint64_t end);

  const double limit_ns_;
  const uint64_t history_;
  Sink& sink_;
  Tally& tally_;
  RowBudget& budget_;
  std::map<uint64_t, Frame> frames_;
};

}  // namespace drawmeter
