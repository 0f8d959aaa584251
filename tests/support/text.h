#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace drawmeter::test {

using Words = std::vector<std::string>;

// The parts of `text` between separators, without the empty ones.
Words split(std::string_view text, char separator);
Words lines_with(std::string_view text, std::string_view part);
bool contains(std::string_view text, std::string_view part);

}  // namespace drawmeter::test
