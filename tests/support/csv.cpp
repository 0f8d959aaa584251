#include "tests/support/csv.h"

#include <algorithm>
#include <stdexcept>

namespace drawmeter::test {
namespace {

Words cells_of(std::string_view line) {
  const auto malformed = [&](const char* why) {
    return std::runtime_error(std::string(why) + " in the CSV line: " + std::string(line));
  };
  enum class State { start, plain, quoted, closed } state = State::start;
  Words cells(1);
  for (const char c : line) {
    if (static_cast<unsigned char>(c) < ' ') throw malformed("a control character");
    if (c == '"') {
      if (state == State::plain) throw malformed("a stray quote");
      if (state == State::closed) cells.back() += c;
      state = state == State::quoted ? State::closed : State::quoted;
    } else if (c == ',' && state != State::quoted) {
      cells.emplace_back();
      state = State::start;
    } else {
      if (state == State::closed) throw malformed("text after a closing quote");
      if (state == State::start) state = State::plain;
      cells.back() += c;
    }
  }
  if (state == State::quoted) throw malformed("an open quote");
  return cells;
}

}  // namespace

std::vector<Words> parse_csv(std::string_view text) {
  std::vector<Words> lines;
  while (!text.empty()) {
    const size_t end = text.find('\n');
    if (end == std::string_view::npos) throw std::runtime_error("torn line: " + std::string(text));
    lines.push_back(cells_of(text.substr(0, end)));
    text.remove_prefix(end + 1);
  }
  return lines;
}

}  // namespace drawmeter::test
