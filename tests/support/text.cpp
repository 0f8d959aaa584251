#include "tests/support/text.h"

#include <algorithm>

namespace drawmeter::test {

Words split(std::string_view text, char separator) {
  Words parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find(separator));
    if (!part.empty()) parts.emplace_back(part);
    text.remove_prefix(std::min(text.size(), part.size() + 1));
  }
  return parts;
}

Words lines_with(std::string_view text, std::string_view part) {
  Words lines = split(text, '\n');
  std::erase_if(lines, [&](const std::string& line) { return !contains(line, part); });
  return lines;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace drawmeter::test
