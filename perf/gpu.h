// Which GPU a source is opened for.
#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>

namespace drawmeter::perf {

inline constexpr uint32_t intel_vendor = 0x8086, qualcomm_vendor = 0x5143;
// Mesa's Intel drivers hide their counters from a process that may not open the kernel's stream.
inline constexpr const char* intel_permission_remedy =
    "run `sudo sysctl dev.i915.perf_stream_paranoid=0`, or on xe "
    "`sudo sysctl dev.xe.observation_paranoid=0`";

// As in 2402 for Mesa 24.2. A snapshot counts as the release that it leads to.
using MesaVersion = uint32_t;

// From Vulkan's driverVersion, in which a snapshot is patch 99 of the release before.
constexpr MesaVersion mesa_version_of(uint32_t driver_version) {
  return (driver_version >> 22) * 100 + (driver_version >> 12 & 0x3ff) +
         ((driver_version & 0xfff) == 99);
}

// From a text such as "4.6 (Core Profile) Mesa 25.0.7". 0 if it names none.
inline MesaVersion mesa_version_in(const std::string& text) {
  unsigned major = 0, minor = 0;
  const size_t at = text.find("Mesa ");
  return at != text.npos && std::sscanf(&text[at], "Mesa %3u.%2u", &major, &minor) == 2
             ? major * 100 + minor
             : 0;
}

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
  MesaVersion mesa = 0;         // Of its driver, if the GPU is Intel's; 0 if unknown.

  bool operator==(const GpuIdentity&) const = default;
};

}  // namespace drawmeter::perf
