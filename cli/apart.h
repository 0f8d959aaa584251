// Runs a job in a process of its own, so that a driver which crashes or hangs takes only that.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "perf/result.h"

namespace drawmeter::cli {

// What the job returns, or writes to standard output before it ends as another program. If it
// throws, crashes or outlasts `limit`, the error says so. This process must have one thread.
perf::Result<std::string> run_apart(const std::function<std::string()>& job,
                                    std::chrono::nanoseconds limit);

}  // namespace drawmeter::cli
