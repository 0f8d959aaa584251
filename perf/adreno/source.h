// The `adreno` source: the hardware counters of Qualcomm's a6xx and a7xx GPUs.
#pragma once

#include "perf/sampler.h"

namespace drawmeter::perf::adreno {

SampledSource source();

}  // namespace drawmeter::perf::adreno
