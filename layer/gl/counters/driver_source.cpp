// The `gl` source: the counters that the driver itself names and computes.
#include <algorithm>
#include <cstring>

#include "layer/gl/counters/catalogues.h"
#include "layer/gl/counters/profiling_source.h"
#include "perf/gpu.h"
#include "perf/intel/driver_counters.h"
#include "perf/multiplex.h"

namespace drawmeter::gl {
namespace {

using perf::CounterId;
using Group = DriverCatalogue::Group;

// One counter of a multiplex set.
struct Field {
  size_t raw;
  GLuint group;
  DriverCatalogue::Member member;

  bool is_wide() const {
    using Storage = DriverCatalogue::Storage;
    return member.storage == Storage::uint64 || member.storage == Storage::float64;
  }
  size_t size() const { return is_wide() ? 8 : 4; }
};

struct SetLayout {
  std::vector<Field> fields;
  size_t result_size = 0;
};

template <class Number>
Number number_at(const std::byte* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

class FieldDecoder final : public perf::QueryDecoder {
 public:
  FieldDecoder(perf::Layout layout, std::vector<SetLayout> sets)
      : layout_(std::move(layout)), sets_(std::move(sets)) {}

  const perf::Layout& layout() const override { return layout_; }
  uint32_t set_count() const override { return static_cast<uint32_t>(sets_.size()); }
  size_t result_size(uint32_t set_index) const override { return sets_[set_index].result_size; }

  Reading decode(uint32_t set_index, std::span<const std::byte> result,
                 std::span<perf::Value> raws) const override {
    for (const Field& field : sets_[set_index].fields) {
      const std::byte* at = &result[field.member.offset];
      if (field.member.storage < DriverCatalogue::Storage::float32) {
        raws[field.raw] = perf::Value::integer(field.is_wide() ? number_at<uint64_t>(at)
                                                               : number_at<uint32_t>(at));
      } else {
        raws[field.raw] = field.is_wide() ? perf::Value::floating(number_at<double>(at))
                                          : perf::Value::single(number_at<float>(at));
      }
    }
    return Reading::complete;
  }

 private:
  const perf::Layout layout_;
  const std::vector<SetLayout> sets_;
};

class MonitorCalls final : public ProfilingCalls {
 public:
  MonitorCalls(const Functions& gl, std::vector<SetLayout> sets)
      : gl_(gl), sets_(std::move(sets)) {}

  GLuint create(uint32_t set_index) override {
    GLuint monitor = 0;
    gl_.GenPerfMonitorsAMD(1, &monitor);
    for (const Field& field : sets_[set_index].fields) {
      GLuint id = field.member.id;
      if (monitor != 0) gl_.SelectPerfMonitorCountersAMD(monitor, GL_TRUE, field.group, 1, &id);
    }
    return monitor;
  }
  void destroy(GLuint monitor) override { gl_.DeletePerfMonitorsAMD(1, &monitor); }
  void begin(GLuint monitor) override { gl_.BeginPerfMonitorAMD(monitor); }
  void end(GLuint monitor) override { gl_.EndPerfMonitorAMD(monitor); }

  // The driver gives records of group, counter and value, unaligned and in an order of its own.
  QuerySource::Fetched read(GLuint monitor, uint32_t set_index,
                            std::span<std::byte> result) override {
    GLuint available = 0;
    gl_.GetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_AVAILABLE_AMD, sizeof available,
                                     &available, nullptr);
    if (!available) return QuerySource::Fetched::pending;
    const std::vector<Field>& fields = sets_[set_index].fields;
    std::vector<GLuint> words(4 * fields.size());
    GLint bytes = 0;
    gl_.GetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_AMD,
                                     static_cast<GLsizei>(words.size() * sizeof(GLuint)),
                                     words.data(), &bytes);
    words.resize(std::min(words.size(), static_cast<size_t>(bytes) / sizeof(GLuint)));
    size_t found = 0;
    for (size_t at = 0; at + 2 < words.size(); ++found) {
      const auto field = std::find_if(fields.begin(), fields.end(), [&](const Field& one) {
        return one.group == words[at] && one.member.id == words[at + 1];
      });
      if (field == fields.end() || (field->is_wide() && at + 3 >= words.size())) break;
      std::memcpy(&result[field->member.offset], &words[at + 2], field->size());
      at += 2 + field->size() / sizeof(GLuint);
    }
    return found == fields.size() ? QuerySource::Fetched::ready : QuerySource::Fetched::lost;
  }

 private:
  const Functions& gl_;
  const std::vector<SetLayout> sets_;
};

// The group that each of the counters is read from, if they can be read at once. Groups that the
// user named are preferred.
std::vector<const Group*> groups_for(const DriverCatalogue& available,
                                     const perf::Selection& selection,
                                     std::span<const CounterId> counters) {
  std::vector<const Group*> candidates;
  for (const size_t set : selection.sets) candidates.push_back(&available.groups[set]);
  for (const Group& group : available.groups) candidates.push_back(&group);
  std::vector<const Group*> chosen;
  for (const CounterId id : counters) {
    const auto found = std::find_if(candidates.begin(), candidates.end(), [&](const Group* group) {
      const auto has = [&](CounterId one) { return group->members.contains(one); };
      return available.exclusive ? std::all_of(counters.begin(), counters.end(), has) : has(id);
    });
    if (found == candidates.end()) return {};
    chosen.push_back(*found);
    const auto used = static_cast<size_t>(std::count(chosen.begin(), chosen.end(), *found));
    if (used > (*found)->max_at_once) return {};
    if (available.exclusive) candidates = {chosen.back()};
  }
  return chosen;
}

SetLayout lay_out_set(const DriverCatalogue& available, const perf::Layout& layout,
                      std::span<const CounterId> counters, std::span<const Group* const> groups) {
  SetLayout set{.result_size = groups.front()->result_size};
  for (size_t i = 0; i < counters.size(); ++i) {
    size_t raw = 0;
    while (layout.columns[raw].counter.id != counters[i]) ++raw;
    Field field{raw, groups[i]->id, groups[i]->members.at(counters[i])};
    if (available.monitors) field.member.offset = static_cast<uint32_t>(set.result_size);
    set.result_size = std::max(set.result_size, field.member.offset + field.size());
    set.fields.push_back(field);
  }
  return set;
}

}  // namespace

QuerySource::Made make_driver_source(const QuerySource::Setup& setup) {
  const Result<DriverCatalogue> available = DriverCatalogue::read(setup.gl, setup.capabilities);
  if (!available) return available.error();
  const perf::Selection selection = perf::select(available->catalogue, setup.names);
  setup.notices = selection.problems;
  const Result<void> sound =
      perf::intel::check_driver_equations(setup.capabilities.gpu, setup.notices);
  if (!sound) return sound.error();
  if (!available->monitors && available->groups.size() == 1) {
    setup.notices.push_back(
        {"the driver exposes no hardware counter sets", perf::intel_permission_remedy});
  }
  const perf::MultiplexSets split =
      perf::split_into_sets(selection, [&](std::span<const CounterId> counters) {
        return !groups_for(*available, selection, counters).empty();
      });
  perf::Layout layout =
      perf::layout_of_sets(available->catalogue, selection, {&split, 1}, setup.notices);
  if (split.empty()) return nullptr;

  std::vector<SetLayout> sets;
  std::vector<GLuint> kinds;
  for (const std::vector<CounterId>& counters : split) {
    const std::vector<const Group*> groups = groups_for(*available, selection, counters);
    sets.push_back(lay_out_set(*available, layout, counters, groups));
    kinds.push_back(groups.front()->id);
  }
  auto source = std::make_unique<ProfilingSource>(
      setup.session, std::make_unique<FieldDecoder>(std::move(layout), sets),
      available->monitors ? std::make_unique<MonitorCalls>(setup.gl, sets)
                          : performance_query_calls(setup.gl, kinds));
  if (const Result<void> tried = source->try_each_set(setup.gl); !tried) return tried.error();
  return source;
}

}  // namespace drawmeter::gl
