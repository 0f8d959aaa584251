// What a rig says that its GPU did. Both rigs write the same format.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "tests/support/statement.h"

namespace drawmeter::test {

struct Work {
  uint64_t context;
  std::string kind;
  uint64_t start, ticks, items;
};
std::ostream& operator<<(std::ostream& stream, const Work& work);

struct Trace {
  std::vector<Work> work;  // In order of execution.
  double tick_us;

  // The program's own draws and dispatches, without the work that a driver adds.
  std::vector<Work> shader_work() const;
  std::vector<Work> of_kind(const std::string& kind) const;
  // As a capture prints a time.
  std::string printed_us(uint64_t ticks) const;
};

Trace read_trace(const std::string& path, double tick_us);

// The cell as it stands in the file.
const std::string& printed_time(const Row& row);

// Expects of each row that its time is, to the printed digit, that of the work between its stamps,
// and that this work is the draws and dispatches of the `events` that the row stands for.
// A frame must be measured wholly or not at all, and no row may span a gap between batches.
void expect_true_times(const Capture& capture, const Trace& trace,
                       const std::vector<Event>& events);

}  // namespace drawmeter::test
