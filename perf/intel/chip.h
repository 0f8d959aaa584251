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
  uint32_t threads_per_eu = 0;      // 0 if unknown.
  bool has_varying_slices = false;  // From Xe3 on, a slice's size depends on the model.
};

// The name of a platform that is not in our table, of which we know only that it has Xe2's reports.
inline constexpr std::string_view unlisted_platform = "an unlisted model";

Result<Platform> platform_of(uint32_t pci_id, bool has_xe2_reports = false);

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
  std::optional<uint64_t> cores_per_slice, threads_per_eu;

  Generation generation() const { return platform.generation; }
  uint64_t report_hz() const { return timestamp_hz << report_shift; }
  // With the slices that the hardware has. Nothing if they are unknown.
  std::optional<Topology> as_built() const;
  // Those of the metric files that fit, such as "TGLGT2". The first fits best.
  std::vector<std::string> chipsets() const;
  Variables variables() const;
};

}  // namespace drawmeter::perf::intel
