// Turns running totals into samples.
#pragma once

#include <optional>
#include <vector>

#include "perf/adreno/backend.h"
#include "perf/sampler.h"

namespace drawmeter::perf::adreno {

class Differencer {
 public:
  // The sample that this reading ends, if any. Its raw values are how far each total advanced and
  // then the ticks that passed, and hold until the next call.
  std::optional<Sample> next(const Moment& moment, std::span<const uint64_t> totals);

 private:
  Sample since(const Moment& previous, const Moment& moment, std::span<const uint64_t> totals);

  std::optional<Moment> previous_;
  std::vector<uint64_t> totals_;
  std::vector<uint64_t> raws_;
  uint64_t ahead_ = 0;  // Our clock less the GPU's, which grows when that starts anew.
};

}  // namespace drawmeter::perf::adreno
