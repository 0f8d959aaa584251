// A capture as folded stacks, which flame graph tools and speedscope read.
#pragma once

#include "report/write/trace_export.h"

namespace drawmeter::report {

Exported export_folded(Reader& reader, FrameRange frames, const ByteSink& out);

}  // namespace drawmeter::report
