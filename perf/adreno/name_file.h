// Mesa's register files for Adreno, which name every countable.
#pragma once

#include <string>
#include <vector>

#include "perf/adreno/countables.h"

namespace drawmeter::perf::adreno {

// The events of `generation` from the file or folder `metrics`, or if that is empty from the XDG
// data folders, where there need be none.
Result<std::vector<Event>> find_event_names(Generation generation, const std::string& metrics);

}  // namespace drawmeter::perf::adreno
