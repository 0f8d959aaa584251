// The one table of options, which drives parsing, `help` and the docs.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"
#include "config/options.h"

namespace drawmeter {

struct OptionSpec {
  std::string_view name;
  std::string_view value;     // The value's placeholder; empty for an option that takes none.
  std::string_view fallback;  // The default, in words.
  std::string_view meaning;
  std::string_view expects;  // Completes "NAME needs ...".
  // Returns false for a bad value.
  bool (*set)(Options& options, std::string_view value);
  // The value as it would be written; nothing for the default.
  std::optional<std::string> (*get)(const Options& options);
  // What is wrong with a bad value, where `expects` would say too little. May be null.
  Error (*explain)(std::string_view value) = nullptr;
};

std::span<const OptionSpec> option_table();
// Null if `name`, in lower case, is no option's.
const OptionSpec* option_named(std::string_view name);

// The mode that `word`, in lower case, names.
std::optional<Mode> mode_named(std::string_view word);

std::string_view to_string(Mode mode);

// The option table, one line an option, as `help` prints it.
std::string options_help();

// The same table in Markdown, as docs/options.md holds it.
std::string options_markdown();

}  // namespace drawmeter
