#pragma once

#include <string_view>
#include <vector>

#include "tests/support/text.h"

namespace drawmeter::test {

// The cells of each line. It shares no code with the product's reader, and is stricter than
// RFC 4180: it throws on a control character, a stray quote, or a last line with no LF.
std::vector<Words> parse_csv(std::string_view text);

}  // namespace drawmeter::test
