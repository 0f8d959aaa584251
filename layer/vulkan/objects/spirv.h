// What the layer reads from SPIR-V: the work group size of compute entry points.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

namespace drawmeter::vulkan {

struct LocalSize {
  struct Dimension {
    uint32_t value = 0;  // 0 if it is computed from other constants.
    std::optional<uint32_t> constant_id;
  };

  uint64_t invocations(const VkSpecializationInfo* specialization) const;

  std::array<Dimension, 3> dimensions;
};

// By entry point. Malformed code gives what could be read.
std::map<std::string, LocalSize> local_sizes(std::span<const uint32_t> code);

}  // namespace drawmeter::vulkan
