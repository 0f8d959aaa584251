// Reads counters on a thread of ours, for the backends whose kernel does not sample them.
#pragma once

#include "perf/adreno/backend.h"

namespace drawmeter::perf::adreno {

class Probe {
 public:
  virtual ~Probe() = default;
  // Reads each slot's total now. Gives no moment if that is impossible for the time being.
  virtual Result<std::optional<Moment>> poll(std::span<uint64_t> totals) = 0;
};

// It polls once at the start, so that a probe that cannot work is an error here.
Result<std::unique_ptr<CounterStream>> start_polling(std::unique_ptr<Probe> probe, size_t slots,
                                                     std::chrono::nanoseconds period);

}  // namespace drawmeter::perf::adreno
