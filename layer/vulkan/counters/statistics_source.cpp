// The `stats` source.
#include <map>

#include "layer/vulkan/counters/query_source.h"
#include "perf/statistics.h"

namespace drawmeter::vulkan {
namespace {

using perf::Statistic;
using perf::Statistics;

constexpr Statistics compute_statistics = bit_of(Statistic::cs_invocations);
constexpr Statistics graphics_statistics = perf::all_statistics & ~compute_statistics;
constexpr Statistics no_statistics = 0;
constexpr Statistics clipping_statistics =
    bit_of(Statistic::clip_invocations) | bit_of(Statistic::clip_primitives);
// No others may be counted around a mesh draw
// (VUID-vkCmdDrawMeshTasksEXT-pipelineStatistics-07076).
constexpr Statistics mesh_statistics = bit_of(Statistic::fs_invocations) | compute_statistics;

static_assert(compute_statistics == VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT);

// VUID-vkCmdBeginQuery-queryType-00804 and -00805
Statistics countable_on(const VkQueueFamilyProperties& family) {
  return (family.queueFlags & VK_QUEUE_GRAPHICS_BIT ? graphics_statistics : 0) |
         (family.queueFlags & VK_QUEUE_COMPUTE_BIT ? compute_statistics : 0);
}

class StatisticsQueries {
 public:
  StatisticsQueries(const Driver& driver, const perf::Selection& selection, Statistics countable,
                    Statistics idle)
      : decoder_(selection, countable, idle),
        kind_{.decoder = decoder_,
              .scope = QueryScope::subpass,
              .copied = true,
              .lease_size = 64,
              .pools{QueryPool::usual_size, [&driver, this](uint32_t queries) {
                       return QueryPool::make(driver, VK_QUERY_TYPE_PIPELINE_STATISTICS, queries,
                                              decoder_.counted());
                     }}} {}

  QueryKind& kind() { return kind_; }

 private:
  perf::StatisticsDecoder decoder_;
  QueryKind kind_;
};

class StatisticsSource final : public QuerySource {
 public:
  StatisticsSource(const Setup& setup, perf::Selection selection)
      : selection_(std::move(selection)),
        layout_(perf::StatisticsDecoder(selection_, perf::all_statistics, 0).layout()),
        has_meshes_(setup.request.enables("VK_EXT_mesh_shader") ||
                    setup.request.enables("VK_NV_mesh_shader")),
        needs_pipelines_(setup.gpu.traits.queries_need_pipelines &&
                         !setup.gpu.has_extension("VK_EXT_shader_object")) {
    if (needs_pipelines_) {
      setup.notices.push_back(
          {"this driver crashes if a dispatch is counted before its command buffer has bound a "
           "graphics pipeline, so such rows have empty cells",
           "use a newer Mesa"});
    }
    for (const auto& family : setup.gpu.families) countable_.push_back(countable_on(family));
  }

  Result<void> open(const Driver& driver) override {
    for (const Statistics family : countable_) {
      for (const Statistics work :
           {perf::all_statistics, graphics_statistics, mesh_statistics, no_statistics}) {
        const Statistics unknown = work == mesh_statistics ? clipping_statistics : 0;
        const Statistics countable = family & work;
        queries_.try_emplace({family, work}, driver, selection_, countable, ~(countable | unknown));
      }
    }
    return {};
  }

  const perf::Layout& layout() const override { return layout_; }
  VkQueryType query_type() const override { return VK_QUERY_TYPE_PIPELINE_STATISTICS; }

  QueryKind* kind_for(const QueryUse& use) override {
    const std::optional<Statistics> work = countable_around(use);
    return work ? &queries_.at({countable_[use.family], *work}).kind() : nullptr;
  }

 private:
  std::optional<Statistics> countable_around(const QueryUse& use) const {
    const auto is_in = [&](EventType first, EventType last) {
      return use.work >= first && use.work <= last;
    };
    // They may be mesh draws, or others.
    if (has_meshes_ && use.work == EventType::generated_commands) return std::nullopt;
    if (is_in(EventType::draw_mesh, EventType::draw_mesh_indirect_count)) return mesh_statistics;
    if (!needs_pipelines_) return perf::all_statistics;
    if (is_in(EventType::copy, EventType::resolve)) return no_statistics;
    if (!use.has_graphics_pipeline) return std::nullopt;
    return is_in(EventType::compute, EventType::compute_indirect) ? perf::all_statistics
                                                                  : graphics_statistics;
  }

  const perf::Selection selection_;
  const perf::Layout layout_;
  const bool has_meshes_;
  const bool needs_pipelines_;
  std::vector<Statistics> countable_;  // By family.
  // By what the family can count, and what may be counted around the work.
  std::map<std::pair<Statistics, Statistics>, StatisticsQueries> queries_;
};

}  // namespace

QuerySource::Made make_statistics_source(const QuerySource::Setup& setup) {
  perf::Selection selection = perf::select(perf::statistics_catalogue(), setup.names);
  setup.notices = selection.problems;
  if (selection.empty()) return nullptr;
  VkPhysicalDeviceFeatures features{};
  setup.instance.next.GetPhysicalDeviceFeatures(setup.handle, &features);
  if (!features.pipelineStatisticsQuery)
    return perf::no_statistics(setup.gpu.properties.deviceName);
  if (!setup.request.enable_feature(&VkPhysicalDeviceFeatures::pipelineStatisticsQuery)) {
    return DeviceRequest::unknown_structure_error();
  }
  return std::make_unique<StatisticsSource>(setup, std::move(selection));
}

}  // namespace drawmeter::vulkan
