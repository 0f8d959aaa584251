#include "perf/sampled_sources.h"

#include "perf/adreno/source.h"
#include "perf/intel/oa.h"

namespace drawmeter::perf {

std::vector<SampledSource> sampled_sources() {
  std::vector<SampledSource> sources;
  sources.push_back(intel::oa_source());
  sources.push_back(adreno::source());
  return sources;
}

}  // namespace drawmeter::perf
