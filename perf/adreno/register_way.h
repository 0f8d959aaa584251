// The way in for an msm without a counter stream: our own submission selects the countables, and
// their registers are read through /dev/mem.
#pragma once

#include "perf/adreno/msm.h"

namespace drawmeter::perf::adreno {

std::unique_ptr<Way> register_way(std::shared_ptr<Msm> msm);

}  // namespace drawmeter::perf::adreno
