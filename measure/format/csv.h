// How text and hashes are spelled in the CSV's cells.
#pragma once

#include <string>
#include <string_view>

#include "measure/format/columns.h"

namespace drawmeter {

// Labels and names are cut at this many bytes.
inline constexpr size_t longest_text = 1024;

// `text` as valid UTF-8, with a space for each control character.
std::string valid_line(std::string_view text, std::string_view for_bad_byte);

// A text cell: valid UTF-8 on one line, quoted where need be, and never a spreadsheet formula.
std::string format_text(std::string_view text);
// The text of an unquoted cell, without the ' that `format_text` puts before a formula.
std::string without_formula_guards(std::string_view cell);

std::string format_hash(uint32_t hash);
std::string format_hash_columns(const ShaderHashes& hashes);

}  // namespace drawmeter
