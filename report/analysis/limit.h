// What limits the frames of a phase, by name.
#pragma once

#include "report/analysis/analysis.h"

namespace drawmeter::report {

Limit limit_of(const Analysis& analysis);

// From a frame's first submit to the end of its GPU work.
std::optional<Percentiles> latency_of(const Analysis& analysis);

// The refresh rate that frames of this length keep to, if they do.
std::optional<int> refresh_rate(double period_ns);

}  // namespace drawmeter::report
