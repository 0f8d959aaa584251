// Where the GPU's registers lie in physical memory, according to the device tree.
#pragma once

#include <cstdint>
#include <string>

#include "base/result.h"

namespace drawmeter::perf::adreno {

struct AddressRange {
  uint64_t base = 0;
  uint64_t size = 0;

  bool operator==(const AddressRange&) const = default;
};

// `root` is a folder such as /proc/device-tree.
Result<AddressRange> find_gpu_registers(const std::string& root);

}  // namespace drawmeter::perf::adreno
