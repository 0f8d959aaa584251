// What is known of one Intel GPU, from the kernel or from a recording.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "perf/intel/topology.h"

namespace drawmeter::perf::intel {

enum class Generation : uint8_t { haswell, gen8, gen9, gen11, gen12, gen12_5, xe2 };

struct Platform {
  std::string_view name;  // How the metric files' `chipset` begins.
  Generation generation = Generation::gen12;
  uint32_t threads_per_eu = 0;  // 0 if unknown.
};

Result<Platform> platform_of(uint32_t pci_id);

// What `$Name` means in an equation. Nothing for one that this GPU does not report.
using Variables = std::map<std::string, std::optional<uint64_t>, std::less<>>;

struct Chip {
  uint32_t pci_id = 0;
  uint32_t revision = 0;
  Platform platform;
  Topology topology;
  uint64_t timestamp_hz = 0;  // Of the command streamer's clock, which timestamp queries read.
  uint32_t timestamp_bits = 36;
  uint32_t report_shift = 0;  // The reports' clock runs 2^shift times as fast.
  uint64_t min_hz = 0;
  uint64_t max_hz = 0;
  // Only xe reports these.
  std::optional<uint64_t> compute_engines, copy_engines, l3_banks, geometry_pipes, pixel_pipes;

  Generation generation() const { return platform.generation; }
  uint64_t report_hz() const { return timestamp_hz << report_shift; }
  // Those of the metric files that fit, such as "TGLGT2". The first fits best.
  std::vector<std::string> chipsets() const;
  Variables variables() const;
};

}  // namespace drawmeter::perf::intel
