// Places rows in time, from the ticks of their queues.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "report/read/row.h"
#include "report/read/sidecar.h"

namespace drawmeter::report {

// Time 0 is the start of the first row, and time passes as the GPUs count it.
class Timeline {
 public:
  // `ticks_wrap` is for INTEL_MEASURE, which prints the clock's 36 bits as they are.
  Timeline(std::map<uint32_t, QueueInfo> queues, bool ticks_wrap)
      : infos_(std::move(queues)), ticks_wrap_(ticks_wrap) {}

  // Sets `start_ns` and `end_ns`.
  void place(std::span<Row> rows);

  // CLOCK_MONOTONIC at time `ns` of a queue that has had a row, drift included. For a capture with
  // no clock pairs it is `ns` itself.
  double monotonic_ns(uint32_t queue, double ns) const;

  bool has_cpu_clock() const { return origin_monotonic_ns_.has_value(); }
  uint64_t rows_without_ticks() const { return rows_without_ticks_; }
  uint64_t rows_out_of_order() const { return rows_out_of_order_; }

 private:
  struct Queue {
    double tick_ns = 1;
    uint64_t origin_ticks = 0;
    double origin_ns = 0;
    uint64_t wraps = 0;  // In ticks.
    uint64_t last_ticks = 0;
    std::optional<double> last_end_ns;
    double last_start_ns = 0;
    std::map<double, double> drift;  // Time -> how far the CPU's clock is ahead by then.

    double time_of(uint64_t ticks) const;
  };

  Queue start_queue(std::span<const Row> rows);
  void tie_to_cpu_clock(Queue& queue, const QueueInfo& info);
  void place(Row& row, Queue& queue);
  uint64_t unwrap(uint64_t ticks, Queue& queue) const;

  std::map<uint32_t, QueueInfo> infos_;
  bool ticks_wrap_;
  std::map<uint32_t, Queue> queues_;
  std::optional<uint64_t> origin_ticks_;
  std::optional<double> origin_monotonic_ns_;
  uint64_t rows_without_ticks_ = 0;
  uint64_t rows_out_of_order_ = 0;
};

}  // namespace drawmeter::report
