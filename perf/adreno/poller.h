// Reads counters on a thread of ours, for the ways in where the kernel does not sample them.
#pragma once

#include "perf/adreno/way.h"

namespace drawmeter::perf::adreno {

class Probe {
 public:
  virtual ~Probe() = default;
  // Reads each slot's total now. Gives no moment if that is impossible for the time being.
  virtual Result<std::optional<Moment>> look(std::span<uint64_t> totals) = 0;
};

// The first look is taken at once, so that a probe that cannot work is an error here.
Result<std::unique_ptr<Feed>> start_polling(std::unique_ptr<Probe> probe, size_t slots,
                                            std::chrono::nanoseconds period);

}  // namespace drawmeter::perf::adreno
