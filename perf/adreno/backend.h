// The backends: one for each kernel interface to the counters.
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
class CounterStream {
 public:
  // Gets the running total of each slot.
  using Sink = std::function<void(const Moment&, std::span<const uint64_t> totals)>;

  virtual ~CounterStream() = default;
  // Delivers the readings that have arrived since the last call, and never waits.
  virtual Result<void> read(const Sink& sink) = 0;

  std::optional<SampleClock::Origin> origin;
  // Set if the ticks are not the ones that timestamp queries read, with the reason.
  std::optional<Error> unknown_offset;
};

struct Hardware {
  Chip chip;
  double max_hz;  // NaN if unknown.
};

class Backend {
 public:
  virtual ~Backend() = default;

  virtual Hardware hardware() const = 0;
  virtual FreeCounters free_counters() const {
    return unreserved_counters(hardware().chip.generation);
  }
  virtual std::chrono::nanoseconds longest_period() const { return std::chrono::seconds(10); }

  // If it fails because others hold some of a group's counters, it lowers `free` to what is left.
  virtual Result<std::unique_ptr<CounterStream>> start(std::span<const Slot> slots,
                                                       std::chrono::nanoseconds period,
                                                       FreeCounters& free) = 0;
};

class Msm;

// The best: msm samples the counters itself. Null if the kernel cannot for this GPU.
std::unique_ptr<Backend> make_stream_backend(std::shared_ptr<Msm> msm);
// Otherwise our own submission selects the countables, and we read their registers from /dev/mem.
std::unique_ptr<Backend> make_register_backend(std::shared_ptr<Msm> msm);
// For Qualcomm's own kernels, as Android has them. Null if there is no such device.
Result<std::unique_ptr<Backend>> make_kgsl_backend();

}  // namespace drawmeter::perf::adreno
