// What the submitting thread did while the GPU was idle.
#pragma once

#include "report/analysis/analysis.h"

namespace drawmeter::report {

// As in "thread 'render' was asleep". Empty if the capture does not tell.
std::string cause_of_gap(const Analysis& analysis, const TimeSpan& gap, uint64_t next_frame);

}  // namespace drawmeter::report
