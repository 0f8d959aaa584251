// The layouts in which the OA unit writes what it sees.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu.h"

namespace i915_sim {

// In the chip's one layout.
std::vector<uint32_t> report_of(const Snapshot& snapshot);
size_t report_size();

}  // namespace i915_sim
