// The `intel` source: the raw query of Mesa's GL_INTEL_performance_query.
#include "layer/gl/counters/profiling_source.h"
#include "perf/intel/raw_query.h"
#include "perf/selection.h"

namespace drawmeter::gl {

QuerySource::Made make_intel_source(const QuerySource::Setup& setup) {
  using perf::intel::RawQuery;
  constexpr const char* extension = "GL_INTEL_performance_query";
  if (perf::Wishes(setup.options.counters).wants("gl")) return perf::oa_unit_taken_by("gl");
  auto query = RawQuery::open(
      perf::intel::QueryApi::gl,
      {.gpu = setup.abilities.gpu, .names = setup.names, .metrics = setup.options.metrics},
      setup.notices);
  if (!query) return query.error();
  if (!setup.abilities.has(extension)) return perf::intel::no_raw_queries(extension);

  char name[] = "Intel_Raw_Hardware_Counters_Set_0_Query";
  GLuint kind = 0;
  setup.gl.GetPerfQueryIdByNameINTEL(name, &kind);
  if (setup.gl.GetError() != GL_NO_ERROR) return perf::intel::no_raw_queries(name);

  RawQuery& registers = **query;
  QuerySource::Made source =
      make_profiling_source(setup.gl, std::move(*query), performance_query_calls(setup.gl, {kind}));
  // Its trial has made the driver open its stream.
  if (source) registers.unload();
  return source;
}

}  // namespace drawmeter::gl
