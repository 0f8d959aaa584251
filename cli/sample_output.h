// The two formats that `drawmeter sample` writes.
#pragma once

#include "cli/output_file.h"
#include "cli/sample_rows.h"

namespace drawmeter::cli {

// Each writes the file's start at once. `file` must outlive the result.
// The name of each of `columns` is its whole heading.
SampleRows::Sink csv_of_samples(std::span<const perf::Counter> columns, OutputFile& file);
SampleRows::Sink trace_of_samples(std::span<const perf::Counter> columns, OutputFile& file);

}  // namespace drawmeter::cli
