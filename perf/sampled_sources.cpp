#include "perf/sampled_sources.h"

namespace drawmeter::perf {

std::vector<SampledSource> sampled_sources() {
  std::vector<SampledSource> sources;
  return sources;
}

}  // namespace drawmeter::perf
