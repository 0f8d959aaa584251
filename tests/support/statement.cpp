#include "tests/support/statement.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

namespace drawmeter::test {

std::ostream& operator<<(std::ostream& stream, const Event& event) {
  return stream << "{frame " << event.frame << ", batch " << event.batch << ", pass "
                << event.renderpass << ": " << event.type << " " << event.count << "}";
}

Statement parse_statement(const std::string& output) {
  Statement statement;
  for (const std::string& line : split(output, '\n')) {
    std::istringstream in(line);
    std::string word;
    in >> word;
    if (word == "hash") in >> statement.hash;
    if (word != "executed") continue;
    Event event;
    size_t times = 0;
    in >> event.frame >> event.batch >> event.renderpass >> times >> event.count >> std::ws;
    std::getline(in, event.type);
    statement.events.insert(statement.events.end(), times, event);
  }
  return statement;
}

Event event_of(const Row& row) {
  return {row.frame, row.batch, row.renderpass, row.type, row.count};
}

void expect_rows_cover(const Capture& capture, const std::vector<Event>& events) {
  ASSERT_EQ(capture.events(), events.size());
  Rows rows = capture.event_rows();
  std::stable_sort(rows.begin(), rows.end(),
                   [](const Row& a, const Row& b) { return a.batch < b.batch; });
  size_t next = 0;
  for (const Row& row : rows) {
    ASSERT_EQ(event_of(row), events[next]) << "event " << next << ", in the row " << row;
    next += row.event_count;
  }
}

}  // namespace drawmeter::test
