// Finds the late frames, and what made each late.
#pragma once

#include "report/analysis/analysis.h"

namespace drawmeter::report {

// The worst first.
std::vector<Hitch> hitches_of(const Analysis& analysis);

}  // namespace drawmeter::report
