// The one interface behind which the ways in to the counters stand.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "perf/adreno/assignment.h"
#include "perf/sampler.h"

namespace drawmeter::perf::adreno {

struct Moment {
  uint64_t ticks = 0;   // The always-on counter, which a suspend may start anew.
  uint64_t cpu_ns = 0;  // CLOCK_BOOTTIME, to within a few milliseconds.
  // The counters' values cannot be compared with earlier ones.
  bool restarted = false;
};

// Counters that are running. Destroying it releases them, and undoes all that starting did.
class Feed {
 public:
  // Gets the running total of each slot.
  using Sink = std::function<void(const Moment&, std::span<const uint64_t> totals)>;

  virtual ~Feed() = default;
  virtual std::optional<SampleClock::Origin> origin() const = 0;
  // Hands over the readings that have come since the last call, and never waits.
  virtual std::optional<Error> read(const Sink& sink) = 0;
};

struct Hardware {
  Chip chip;
  double max_hz;  // NaN if unknown.
};

class Way {
 public:
  virtual ~Way() = default;

  virtual Hardware hardware() const = 0;
  virtual Room room() const { return whole_room(hardware().chip.generation()); }
  virtual std::chrono::nanoseconds longest_period() const { return std::chrono::seconds(10); }

  // If it fails because others hold some of a group's counters, it lowers `room` to what is free.
  virtual Result<std::unique_ptr<Feed>> start(std::span<const Slot> slots,
                                              std::chrono::nanoseconds period, Room& room) = 0;
};

}  // namespace drawmeter::perf::adreno
