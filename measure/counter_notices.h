// What the user is told about counters. Each is said once, and none stops the measuring of times.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "measure/session.h"
#include "perf/selection.h"

namespace drawmeter {

// The `counters` option, whose unknown sources it reports.
inline perf::Wishes wished_counters(Session& session) {
  perf::Wishes wishes(session.options().cpu ? "" : session.options().counters);
  for (const perf::Error& problem : wishes.problems()) session.say_once(problem.text());
  return wishes;
}

inline void say_notices(Session& session, std::string_view source,
                        std::span<const perf::Error> notices) {
  for (const perf::Error& notice : notices) {
    session.say_once(std::string(source) + ": " + notice.text());
  }
}

inline void say_unavailable(Session& session, std::string_view source, const perf::Error& why) {
  session.say_once(std::string(source) + ": " + why.text() + " (times are still measured)");
}

}  // namespace drawmeter
