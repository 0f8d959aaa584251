// The source `oa`: our own stream of the OA unit's reports.
#pragma once

#include <memory>

#include "perf/intel/kernel.h"
#include "perf/intel/metrics.h"
#include "perf/intel/recording.h"
#include "perf/sampler.h"

namespace drawmeter::perf::intel {

SampledSource oa_source();

ReadPath stream_read_path(const Chip& chip);

// Opens a stream on `kernel`. With `recording`, all that it reads is also written there.
Result<std::unique_ptr<Sampler>> open_oa(std::unique_ptr<Kernel> kernel,
                                         const SamplerRequest& request, std::vector<Error>& notices,
                                         RecordingWriter::Output recording = {});

}  // namespace drawmeter::perf::intel
