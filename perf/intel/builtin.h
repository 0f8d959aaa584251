// The counters that need no metric file.
#pragma once

#include "perf/intel/metric_file.h"

namespace drawmeter::perf::intel {

inline constexpr std::string_view builtin_name = "BuiltIn";
inline constexpr std::string_view builtin_uuid = "d7a3e7e5-0a01-4b17-9c5e-64726d747201";

// The counters that mean the same in every set, and with `with_eus` those of the execution units,
// which need the flexible counters programmed as RenderBasic has them.
SetText builtin_set(Generation generation, bool with_eus = true);

// What a report's header or a query reports besides the counters. These go with any set.
std::vector<CounterText> side_counters();

}  // namespace drawmeter::perf::intel
