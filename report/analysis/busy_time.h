// The time in which any queue of one device is busy, and the gaps in it.
#pragma once

#include <cmath>
#include <deque>
#include <optional>
#include <vector>

#include "report/analysis/site.h"

namespace drawmeter::report {

struct IdleGap {
  double start_ns = 0;
  double end_ns = 0;
  uint64_t frame = 0;  // Of the row after it.
  Site before;
  Site after;
  uint32_t queue = 0;
  std::string cause;  // What the CPU did meanwhile, where that is known.

  double ns() const { return end_ns - start_ns; }
};

class BusyTime {
 public:
  // Returns the part of the row's time in which no row that came earlier ran. A gap before the row
  // is noted only if `notes_gap`.
  double add(const Row& row, bool notes_gap);
  // The rows that were added are about to go.
  void let_go_of_rows();

  // The longest, in no order.
  const std::vector<IdleGap>& gaps() const { return gaps_; }

 private:
  struct Stretch {
    double start_ns;
    double end_ns;
  };

  double add_overlapping(const Row& row, Stretch work);
  void note_gap(const Row& row);

  std::deque<Stretch> stretches_;  // The recent ones, in order and apart.
  std::optional<uint32_t> first_queue_;
  bool has_several_queues_ = false;
  // Of the row that ends last:
  const Row* last_row_ = nullptr;
  Site last_site_;
  double last_end_ns_ = -INFINITY;
  std::vector<IdleGap> gaps_;
  double shortest_gap_ns_ = 0;  // That is still worth keeping.
};

}  // namespace drawmeter::report
