// The .json file beside a capture.
#pragma once

#include <string>
#include <vector>

#include "config/environment.h"
#include "measure/clock.h"
#include "measure/counter_columns.h"
#include "measure/queue.h"
#include "measure/tally.h"

namespace drawmeter {

class Sidecar {
 public:
  Sidecar(const Settings& settings, const Tally& tally) : settings_(settings), tally_(tally) {}

  // Returns the queue's number.
  uint32_t add_queue(const QueueInfo& info);
  // Keeps a bounded number of pairs, spread over the whole run.
  void add_clock_pair(uint32_t queue, ClockPair pair);
  void set_counters(std::vector<CounterColumns::Column> columns) { counters_ = std::move(columns); }

  std::string text(bool complete) const;
  // Does nothing if the file would be as it is. Returns what went wrong, or an empty string.
  std::string write(const std::string& capture_path, bool complete);

 private:
  struct QueueEntry {
    QueueInfo info;
    std::vector<ClockPair> clock_pairs;
    uint64_t spacing_ns = 500'000'000;
  };

  const Settings& settings_;
  const Tally& tally_;
  std::vector<QueueEntry> queues_;
  std::vector<CounterColumns::Column> counters_;
  std::string written_;
};

}  // namespace drawmeter
