#include "perf/statistics.h"

#include <bit>
#include <cstring>

namespace drawmeter::perf {
namespace {

struct StatisticSpec {
  const char* name;
  const char* group;
  const char* description;
};

// In the order of Statistic.
constexpr StatisticSpec statistic_specs[statistic_count] = {
    {"input_vertices", "Input", "Vertices that the input assembler read"},
    {"input_primitives", "Input", "Primitives that the input assembler made"},
    {"vs_invocations", "Shaders", "Runs of the vertex shader; fewer if vertices are reused"},
    {"gs_invocations", "Shaders", "Runs of the geometry shader"},
    {"gs_primitives", "Primitives", "Primitives that the geometry shader emitted"},
    {"clip_invocations", "Primitives", "Primitives that reached clipping"},
    {"clip_primitives", "Primitives", "Primitives that left clipping"},
    {"fs_invocations", "Shaders", "Runs of the fragment shader"},
    {"tcs_patches", "Primitives", "Patches that the tessellation control shader processed"},
    {"tes_invocations", "Shaders", "Runs of the tessellation evaluation shader"},
    {"cs_invocations", "Shaders", "Runs of the compute shader"},
};

}  // namespace

const Catalogue& statistics_catalogue() {
  // Never destroyed: a program may make a device from an exit handler.
  static const Catalogue& catalogue = *[] {
    auto* made = new Catalogue{.source = "stats"};
    for (const StatisticSpec& spec : statistic_specs) {
      made->add({.name = spec.name, .description = spec.description, .group = {spec.group}});
    }
    return made;
  }();
  return catalogue;
}

Error no_statistics(const std::string& gpu) {
  return {gpu + " has no pipeline statistics", "`drawmeter counters` lists what it has"};
}

StatisticsDecoder::StatisticsDecoder(const Selection& selection, Statistics countable,
                                     Statistics idle)
    : idle_(idle) {
  for (const auto* ids : {&selection.counters, &selection.if_they_fit}) {
    for (const CounterId id : *ids) {
      layout_.add_plain(statistics_catalogue().counters[id]);
      counted_ |= countable & 1U << id;
    }
  }
  // A query cannot count nothing, and one is needed to tell that the idle ones are 0.
  if (counted_ == 0) counted_ = std::bit_floor(countable);
}

size_t StatisticsDecoder::result_size(uint32_t) const {
  return std::popcount(counted_) * sizeof(uint64_t);
}

QueryDecoder::Reading StatisticsDecoder::decode(uint32_t, std::span<const std::byte> result,
                                                std::span<Value> raws) const {
  for (size_t i = 0; i < raws.size(); ++i) {
    const Statistics bit = 1U << layout_.columns[i].counter.id;
    uint64_t count = 0;
    if (counted_ & bit) {
      std::memcpy(&count, &result[std::popcount(counted_ & (bit - 1)) * sizeof count],
                  sizeof count);
    }
    if ((counted_ | idle_) & bit) raws[i] = Value::integer(count);
  }
  return Reading::complete;
}

}  // namespace drawmeter::perf
