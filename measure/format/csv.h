// How text and hashes are spelled in the CSV's cells.
#pragma once

#include <string>
#include <string_view>

#include "measure/format/columns.h"

namespace drawmeter {

// Labels and names are cut at this many bytes.
inline constexpr size_t longest_text = 1024;

// A text cell: valid UTF-8 on one line, quoted where need be, and never a spreadsheet formula.
std::string format_text(std::string_view text);

// The text of a cell whose quotes are gone, without the ' that `format_text` puts before a formula.
std::string without_formula_guards(std::string_view cell);

std::string format_hash(uint32_t hash);
std::string format_hash_columns(const ShaderHashes& hashes);

}  // namespace drawmeter
