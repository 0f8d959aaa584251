// A GPU's recent samples, and how they are shared among the rows that ran in their time.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "measure/format/columns.h"
#include "measure/rows/stamp_placer.h"
#include "perf/sampler.h"

namespace drawmeter {

// A stretch of the sampler's clock.
struct TickSpan {
  uint64_t start = 0;
  uint64_t end = 0;
};

// The work in a sample goes to the rows in it by their time, all of it: idle time gets none. So all
// those rows must claim() the sample before the first of them can take() its share.
class SampleHistory {
 public:
  // One for each raw value; see Sampler::follows_time().
  explicit SampleHistory(std::vector<bool> follows_time) : follows_time_(std::move(follows_time)) {}

  void add(const perf::Sample& sample, uint64_t now_ns);
  // Drops the samples that ended by `ticks` and came before `cpu_ns`.
  void forget(uint64_t ticks, uint64_t cpu_ns);

  // About where the clock stood at `cpu_ns`. Nothing before the first sample.
  std::optional<uint64_t> ticks_near(uint64_t cpu_ns) const;
  // Where a stamp that was written at about `near` lies on the sampler's clock.
  uint64_t place(const StampPlacer& placer, uint64_t stamp, uint64_t near) const;
  // The end of the sample in which `span` ends. Nothing if that one is yet to come.
  std::optional<uint64_t> end_of_samples(TickSpan span) const;

  void claim(TickSpan row);
  // Fills in `raws`, unless some of the row's samples are missing. Returns the row's flags.
  Flags take(TickSpan row, std::span<perf::Value> raws);

 private:
  struct Entry {
    TickSpan span;
    uint64_t came_ns;
    uint64_t claimed;  // Ticks of the rows that have yet to take their share.
    std::optional<uint32_t> context;
    bool lost;
    bool interrupted;
  };

  // The time in which the queries' clock ran without starting anew. The gaps around it count too.
  struct Epoch {
    TickSpan span{0, UINT64_MAX};
    uint64_t ahead = 0;
    uint64_t first_reading = 0;
  };

  template <class Visit>
  Flags visit_own(TickSpan row, const Visit& visit);
  void drop_oldest();

  const std::vector<bool> follows_time_;
  std::deque<Entry> entries_;
  std::deque<Epoch> epochs_{Epoch()};
  std::deque<uint64_t> raws_;  // Each entry's in turn. Of work, what is not yet taken.
  std::vector<uint64_t> sums_;
};

}  // namespace drawmeter
