// The best way in: msm samples the counters itself, through PERFCNTR_CONFIG.
#pragma once

#include "perf/adreno/msm.h"

namespace drawmeter::perf::adreno {

// Null if the kernel has no such stream for this GPU.
std::unique_ptr<Way> stream_way(std::shared_ptr<Msm> msm);

}  // namespace drawmeter::perf::adreno
