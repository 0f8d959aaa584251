// The counters that a context offers. `drawmeter counters` uses this too.
#pragma once

#include <map>
#include <vector>

#include "base/result.h"
#include "layer/gl/capabilities.h"
#include "perf/counter.h"
#include "perf/statistics.h"

namespace drawmeter::gl {

// None if the context has no pipeline statistics.
perf::Statistics countable_statistics(const Capabilities& capabilities);

// From GL_INTEL_performance_query, or else GL_AMD_performance_monitor.
struct DriverCatalogue {
  enum class Storage : uint8_t { uint32, uint64, float32, float64 };

  struct Member {
    GLuint id = 0;
    uint32_t offset = 0;  // In a query's result; monitors have none.
    Storage storage{};
  };

  // A kind of query, or a monitor's group.
  struct Group {
    GLuint id = 0;
    uint32_t result_size = 0;
    size_t max_at_once = 0;
    std::map<perf::CounterId, Member> members;
  };

  static Result<DriverCatalogue> read(const Functions& gl, const Capabilities& capabilities);

  perf::Catalogue catalogue{.source = "gl"};
  std::vector<Group> groups;  // In the order of the catalogue's sets.
  bool monitors = false;
  // Whether only one group can count at a time. Groups that have counters in common are such.
  bool exclusive = false;
};

}  // namespace drawmeter::gl
