// Reads and writes the option string.
#pragma once

#include "base/result.h"
#include "config/option_table.h"

namespace drawmeter {

struct ParsedOptions {
  Options options;
  std::vector<std::string> warnings;
};

// The error names the first bad option and the likely fix.
Result<ParsedOptions> parse_options(std::string_view text, const Options& defaults = {});

// Sets one option, whose name is in lower case.
Result<void> set_option(std::string name, std::optional<std::string> value, Options& options);

// The option string that parses back to `options`. Defaults other than the mode are left out.
std::string to_string(const Options& options);

}  // namespace drawmeter
