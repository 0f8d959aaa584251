// The `stats` source: pipeline statistics, under the same names in Vulkan and GL.
#pragma once

#include <cstdint>

#include "perf/query_decoder.h"
#include "perf/selection.h"

namespace drawmeter::perf {

// The counters' ids. Each is also the number of its bit in VkQueryPipelineStatisticFlags.
enum class Statistic : CounterId {
  input_vertices,
  input_primitives,
  vs_invocations,
  gs_invocations,
  gs_primitives,
  clip_invocations,
  clip_primitives,
  fs_invocations,
  tcs_patches,
  tes_invocations,
  cs_invocations,
};
inline constexpr size_t statistic_count = static_cast<size_t>(Statistic::cs_invocations) + 1;

// A set of them, a bit for each.
using Statistics = uint32_t;
constexpr Statistics bit_of(Statistic one) { return 1U << static_cast<CounterId>(one); }
inline constexpr Statistics all_statistics = (1U << statistic_count) - 1;

const Catalogue& statistics_catalogue();
Error no_statistics(const std::string& gpu);

// A query whose result is a 64-bit word for each statistic that it counts, lowest first.
class StatisticsDecoder final : public QueryDecoder {
 public:
  // Of the selection, it counts those in `countable`. Those in `idle` cannot move during the work
  // that it is used for, and read 0; the rest have no value. With nothing countable it needs no
  // query at all.
  StatisticsDecoder(const Selection& selection, Statistics countable, Statistics idle);

  Statistics counted() const { return counted_; }

  const Layout& layout() const override { return layout_; }
  size_t result_size(uint32_t set_index) const override;
  Reading decode(uint32_t set_index, std::span<const std::byte> result,
                 std::span<Value> raws) const override;

 private:
  Layout layout_{.source = "stats", .stalls = true};
  Statistics counted_ = 0;
  Statistics idle_;
};

}  // namespace drawmeter::perf
