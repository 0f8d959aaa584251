// The counters' registers, mapped read-only from /dev/mem.
#pragma once

#include <span>
#include <vector>

#include "perf/adreno/assignment.h"
#include "perf/adreno/system.h"

namespace drawmeter::perf::adreno {

class Registers {
 public:
  // Fails unless every register of the slots lies in the GPU's range in the device tree.
  static Result<Registers> map(std::span<const Slot> slots);

  // The GPU must be awake: reading a block that has no power can hang the board.
  void read(std::span<uint64_t> totals) const;

 private:
  Registers(Mapping mapping, std::vector<size_t> offsets)
      : mapping_(std::move(mapping)), offsets_(std::move(offsets)) {}

  Mapping mapping_;
  std::vector<size_t> offsets_;
};

}  // namespace drawmeter::perf::adreno
