#include "layer/gl/counters/catalogues.h"

#include <algorithm>
#include <array>

#include "perf/gpu.h"
#include "perf/selection.h"

namespace drawmeter::gl {
namespace {

using perf::Statistic;
using perf::Unit;
using Storage = DriverCatalogue::Storage;

// The drivers cut what is longer, and need not end it.
struct DriverText {
  static constexpr GLuint size = 1024;
  std::array<char, size + 1> characters{};

  char* data() { return characters.data(); }
  std::string text() const { return characters.data(); }
};

// Neither extension has units, but Mesa ends a description with one.
std::optional<Unit> unit_in(const std::string& description) {
  constexpr std::pair<std::string_view, Unit> endings[] = {
      {"Unit: percent.", Unit::percent}, {"Unit: bytes.", Unit::bytes},
      {"Unit: cycles.", Unit::cycles},   {"Unit: Hz.", Unit::hertz},
      {"Unit: ns.", Unit::nanoseconds},  {"Unit: us.", Unit::microseconds}};
  for (const auto& ending : endings) {
    if (description.ends_with(ending.first)) return ending.second;
  }
  return std::nullopt;
}

class CatalogueReader {
 public:
  explicit CatalogueReader(const Functions& gl) : gl_(gl) {}

  void read_queries() {
    GLuint query = 0;
    gl_.GetFirstPerfQueryIdINTEL(&query);
    // A driver that has none says so with an error.
    if (query == 0) gl_.GetError();
    for (; query != 0; gl_.GetNextPerfQueryIdINTEL(query, &query)) read_query(query);
    all_.exclusive = true;
  }

  void read_monitor_groups() {
    GLint count = 0;
    gl_.GetPerfMonitorGroupsAMD(&count, 0, nullptr);
    std::vector<GLuint> groups(count);
    gl_.GetPerfMonitorGroupsAMD(nullptr, count, groups.data());
    for (const GLuint group : groups) read_monitor_group(group);
    all_.monitors = true;
  }

  // The default set comes first.
  DriverCatalogue finish() {
    std::vector<perf::CounterSet>& sets = all_.catalogue.sets;
    const auto basic = std::find_if(sets.begin(), sets.end(), [](const perf::CounterSet& set) {
      return perf::name_key(set.name).starts_with("rendermetricsbasic");
    });
    if (basic != sets.end()) {
      std::swap(all_.groups.front(), all_.groups[basic - sets.begin()]);
      std::swap(sets.front(), *basic);
    }
    return std::move(all_);
  }

 private:
  void read_query(GLuint query) {
    DriverText name;
    GLuint size = 0, count = 0, instances = 0, capabilities = 0;
    gl_.GetPerfQueryInfoINTEL(query, DriverText::size, name.data(), &size, &count, &instances,
                              &capabilities);
    // These are for Intel's own tools, which know what their fields mean, as `intel` does.
    if (name.text().starts_with("Intel_Raw_")) return;
    add_group(name.text(), {.id = query, .result_size = size, .max_at_once = count});
    for (GLuint counter = 1; counter <= count; ++counter) read_query_counter(query, counter, size);
  }

  void read_query_counter(GLuint query, GLuint counter, GLuint result_size) {
    DriverText name, description;
    GLuint offset = 0, size = 0, kind = 0, type = 0;
    GLuint64 maximum = 0;
    gl_.GetPerfCounterInfoINTEL(query, counter, DriverText::size, name.data(), DriverText::size,
                                description.data(), &offset, &size, &kind, &type, &maximum);
    const Storage storage = type == GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL   ? Storage::uint64
                            : type == GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL  ? Storage::float32
                            : type == GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL ? Storage::float64
                                                                             : Storage::uint32;
    if (uint64_t{offset} + size > result_size) return;
    add_counter({.name = name.text(), .description = description.text()},
                unit_in(description.text()), {counter, offset, storage});
  }

  void read_monitor_group(GLuint group) {
    DriverText name;
    gl_.GetPerfMonitorGroupStringAMD(group, DriverText::size, nullptr, name.data());
    GLint count = 0, most = 0;
    gl_.GetPerfMonitorCountersAMD(group, &count, &most, 0, nullptr);
    std::vector<GLuint> counters(count);
    gl_.GetPerfMonitorCountersAMD(group, nullptr, nullptr, count, counters.data());
    add_group(name.text(), {.id = group, .max_at_once = static_cast<size_t>(most)});
    for (const GLuint counter : counters) read_monitor_counter(group, counter);
  }

  void read_monitor_counter(GLuint group, GLuint counter) {
    DriverText name;
    gl_.GetPerfMonitorCounterStringAMD(group, counter, DriverText::size, nullptr, name.data());
    GLenum type = 0;
    gl_.GetPerfMonitorCounterInfoAMD(group, counter, GL_COUNTER_TYPE_AMD, &type);
    const Storage storage = type == GL_UNSIGNED_INT64_AMD ? Storage::uint64
                            : type == GL_UNSIGNED_INT     ? Storage::uint32
                                                          : Storage::float32;
    add_counter({.name = name.text()},
                type == GL_PERCENTAGE_AMD ? std::optional(Unit::percent) : std::nullopt,
                {counter, 0, storage});
  }

  void add_group(const std::string& name, const DriverCatalogue::Group& group) {
    all_.catalogue.sets.push_back({name});
    all_.groups.push_back(group);
  }

  void add_counter(perf::Counter counter, std::optional<Unit> unit,
                   const DriverCatalogue::Member& member) {
    perf::CounterSet& set = all_.catalogue.sets.back();
    counter.floating = member.storage >= Storage::float32;
    counter.unit = unit.value_or(counter.floating ? Unit::ratio : Unit::count);
    counter.group = {set.name};
    const auto [known, is_new] = ids_.try_emplace(counter.name);
    if (is_new) known->second = all_.catalogue.add(std::move(counter));
    if (!all_.groups.back().members.emplace(known->second, member).second) return;
    set.counters.push_back(known->second);
    all_.exclusive |= !is_new;
  }

  const Functions& gl_;
  DriverCatalogue all_;
  std::map<std::string, perf::CounterId> ids_;
};

}  // namespace

// A target for a stage that the context lacks would be an error.
perf::Statistics countable_statistics(const Capabilities& capabilities) {
  const auto has = [&](int version, const char* extension) {
    return capabilities.version >= version || capabilities.has(extension);
  };
  if (capabilities.es || !has(46, "GL_ARB_pipeline_statistics_query")) return 0;
  perf::Statistics countable = perf::all_statistics;
  if (capabilities.version < 32) {
    countable &= ~(bit_of(Statistic::gs_invocations) | bit_of(Statistic::gs_primitives));
  }
  if (!has(40, "GL_ARB_tessellation_shader")) {
    countable &= ~(bit_of(Statistic::tcs_patches) | bit_of(Statistic::tes_invocations));
  }
  if (!has(43, "GL_ARB_compute_shader")) countable &= ~bit_of(Statistic::cs_invocations);
  return countable;
}

Result<DriverCatalogue> DriverCatalogue::read(const Functions& gl,
                                              const Capabilities& capabilities) {
  CatalogueReader reader(gl);
  if (capabilities.has("GL_INTEL_performance_query")) {
    reader.read_queries();
  } else if (capabilities.has("GL_AMD_performance_monitor")) {
    reader.read_monitor_groups();
  }
  DriverCatalogue all = reader.finish();
  if (!all.catalogue.counters.empty()) return all;
  const uint32_t vendor = capabilities.gpu.vendor_id;
  return Error{
      capabilities.renderer +
          " offers no counters through GL_INTEL_performance_query or GL_AMD_performance_monitor",
      vendor == perf::intel_vendor      ? perf::intel_permission_remedy
      : vendor == perf::qualcomm_vendor ? "set FD_MESA_DEBUG=perfcntrs"
                                        : "try counters=stats"};
}

}  // namespace drawmeter::gl
