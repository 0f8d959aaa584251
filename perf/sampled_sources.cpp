#include "perf/sampled_sources.h"

#include "perf/adreno/source.h"
#include "perf/intel/oa.h"

namespace drawmeter::perf {

std::vector<SampledSource> sampled_sources() { return {intel::oa_source(), adreno::source()}; }

}  // namespace drawmeter::perf
