// Which GPU a source is opened for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace drawmeter::perf {

inline constexpr uint32_t intel_vendor = 0x8086, qualcomm_vendor = 0x5143;
// Mesa's Intel drivers hide their counters from a process that may not open the kernel's stream.
inline constexpr const char* intel_permission_remedy =
    "run `sudo sysctl dev.i915.perf_stream_paranoid=0`, or on xe "
    "`sudo sysctl dev.xe.observation_paranoid=0`";

struct DrmNode {
  uint32_t major_number = 0;
  uint32_t minor_number = 0;

  bool operator==(const DrmNode&) const = default;
};

// Holds as much as the API reports. With nothing in it, a source takes the first GPU that it can
// read.
struct GpuIdentity {
  uint32_t vendor_id = 0;  // As PCI or Vulkan has them; 0 if unknown.
  uint32_t device_id = 0;
  std::optional<DrmNode> node;  // The render node, or else the primary one.
  std::string name;             // For messages.

  bool operator==(const GpuIdentity&) const = default;
};

}  // namespace drawmeter::perf
