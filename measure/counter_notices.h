// What the user is told about counters. Each is said once, and none stops the measuring of times.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/os/log.h"
#include "config/options.h"
#include "perf/selection.h"

namespace drawmeter {

// The `counters` option, whose unknown sources it reports.
inline perf::CounterRequest requested_counters(const Options& options) {
  perf::CounterRequest requested(options.cpu ? "" : options.all_counters());
  for (const Error& problem : requested.problems()) log_once(problem.text());
  return requested;
}

inline void log_notices(std::string_view source, std::span<const Error> notices) {
  for (const Error& notice : notices) {
    log_once(std::string(source) + ": " + notice.text());
  }
}

inline void log_unavailable(std::string_view source, const Error& why) {
  log_once(std::string(source) + ": " + why.text() + " (times are still measured)");
}

}  // namespace drawmeter
