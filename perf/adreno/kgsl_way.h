// The way in on Qualcomm's own kernels, as Android has them.
#pragma once

#include "perf/adreno/way.h"

namespace drawmeter::perf::adreno {

// Null if there is no such device.
Result<std::unique_ptr<Way>> kgsl_way();

}  // namespace drawmeter::perf::adreno
