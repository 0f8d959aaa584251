// Which slices, subslices and execution units a GPU has.
#pragma once

#include <optional>
#include <vector>

#include "perf/intel/bytes.h"

namespace drawmeter::perf::intel {

struct Topology {
  struct Subslice {
    uint32_t slice = 0;
    uint32_t index = 0;  // Within its slice.
    uint32_t eus = 0;

    bool operator==(const Subslice&) const = default;
  };

  static constexpr uint32_t max_slices = 64, max_subslices = 256, max_eus = 64;

  std::vector<Subslice> subslices;  // Those that are present, in order.

  uint32_t eu_count() const;
  uint64_t slice_mask() const;

  // The blob is i915's, which recordings use for either kernel. Nothing if it is malformed.
  static std::optional<Topology> from_blob(Bytes blob);
  std::vector<std::byte> blob() const;
};

}  // namespace drawmeter::perf::intel
