// The sources that are sampled over time.
#pragma once

#include <vector>

#include "perf/sampler.h"

namespace drawmeter::perf {

std::vector<SampledSource> sampled_sources();

}  // namespace drawmeter::perf
