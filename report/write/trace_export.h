// A capture as a Perfetto trace.
#pragma once

#include "report/read/reader.h"
#include "report/write/perfetto.h"

namespace drawmeter::report {

// Returns the number of rows written.
uint64_t export_trace(Reader& reader, FrameRange frames, const ByteSink& out);

}  // namespace drawmeter::report
