// The command processor's packets that select what the counters count.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "perf/adreno/assignment.h"

namespace drawmeter::perf::adreno {

std::vector<uint32_t> select_packets(std::span<const Slot> slots);

}  // namespace drawmeter::perf::adreno
