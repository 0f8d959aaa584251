// The Adreno models whose counters we know.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/result.h"

namespace drawmeter::perf::adreno {

enum class Generation : uint8_t { a6xx, a7xx };

struct Chip {
  uint32_t model;    // As in "a630".
  uint32_t chip_id;  // 0 where the model's number is enough.
  uint32_t cores;

  Generation generation() const { return model < 700 ? Generation::a6xx : Generation::a7xx; }
};

// From what the kernel reports. Newer chips, and kgsl, give no `gpu_id`.
Result<Chip> identify_chip(uint64_t gpu_id, uint64_t chip_id);
// "a630", "630" or "Adreno 630".
Result<Chip> chip_named(std::string_view name);

}  // namespace drawmeter::perf::adreno
