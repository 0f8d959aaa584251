#include "measure/format/csv.h"

#include <algorithm>
#include <charconv>

#include "measure/format/cell_text.h"

namespace drawmeter {

std::string format_text(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != ',' && c != '"'; };
  std::string cell;
  if (text.find_first_of(formula_starts) == 0) cell += '\'';
  if (std::all_of(text.begin(), text.end(), is_plain)) return cell += text;
  bool quoted = false;
  while (!text.empty()) {
    const size_t length = character_length(text);
    const std::string_view character = length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(character.size());
    cell += is_control(character) ? " " : character;
    if (character == "\"") cell += '"';
    quoted |= character == "\"" || character == ",";
  }
  return quoted ? '"' + cell + '"' : cell;
}

std::string format_hash(uint32_t hash) {
  char text[10] = "0x";
  return {text, std::to_chars(text + 2, std::end(text), hash, 16).ptr};
}

std::string format_hash_columns(const ShaderHashes& hashes) {
  std::string columns;
  for (const uint32_t hash : hashes) columns += format_hash(hash) + ',';
  columns.pop_back();
  return columns;
}

}  // namespace drawmeter
