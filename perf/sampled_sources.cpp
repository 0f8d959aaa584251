#include "perf/sampled_sources.h"

#include "perf/adreno/source.h"

namespace drawmeter::perf {

std::vector<SampledSource> sampled_sources() {
  std::vector<SampledSource> sources;
  sources.push_back(adreno::source());
  return sources;
}

}  // namespace drawmeter::perf
