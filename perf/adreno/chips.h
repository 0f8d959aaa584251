// The Adreno models whose counters we know.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"

namespace drawmeter::perf::adreno {

// Of an a8xx we know only the groups, which the kernels name as an a7xx's.
enum class Generation : uint8_t { a6xx = 6, a7xx, a8xx };

// As in "a6xx".
std::string name_of(Generation generation);

struct Chip {
  std::string_view model;  // As in "630" and "X1-85". Empty if it is not in our table.
  uint32_t chip_id;        // 0 where the model's number is enough.
  Generation generation;
  uint32_t cores;  // 0 if unknown: no kernel reports them.
};

// From what the kernel reports. Newer chips, and kgsl, give no `gpu_id`.
Result<Chip> identify_chip(uint64_t gpu_id, uint64_t chip_id);
// "a630", "630" or "Adreno 630".
Result<Chip> chip_named(std::string_view name);

}  // namespace drawmeter::perf::adreno
