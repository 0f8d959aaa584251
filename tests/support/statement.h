// What a scene says that it did. Its standard output has these lines, among others:
//
//   executed FRAME BATCH PASS TIMES COUNT TYPE   an event, TIMES in a row; numbered as in a capture
//   hash HEX                                     of the pixels and buffers that it produced
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "tests/support/capture.h"

namespace drawmeter::test {

// A scene's exit status when the driver lacks what it needs.
inline constexpr int unsupported_status = 77;
// And when it cannot create an instance or a device for want of host memory.
inline constexpr int out_of_memory_status = 78;

struct Event {
  uint64_t frame, batch, renderpass;
  std::string type;
  uint64_t count;

  bool operator==(const Event&) const = default;
};
std::ostream& operator<<(std::ostream& stream, const Event& event);

struct Statement {
  std::vector<Event> events;  // In order of submission.
  std::string hash;
};

Statement parse_statement(const std::string& output);

// The first event of a row.
Event event_of(const Row& row);

// Expects the rows of a whole run to account for `events` one by one, in each queue's order: each
// row names the event that comes next, and takes as many as its event_count says.
void expect_rows_cover(const Capture& capture, const std::vector<Event>& events);

}  // namespace drawmeter::test
