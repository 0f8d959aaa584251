#include "measure/csv.h"

#include <algorithm>
#include <charconv>

namespace drawmeter {
namespace {

// The length of the UTF-8 character that `text` starts with; 0 if it is malformed.
size_t character_length(std::string_view text) {
  const auto byte = [&](size_t i) { return i < text.size() ? static_cast<uint8_t>(text[i]) : 0; };
  const uint32_t lead = byte(0);
  if (lead < 0x80) return 1;
  const size_t length = lead >= 0xf8   ? 0
                        : lead >= 0xf0 ? 4
                        : lead >= 0xe0 ? 3
                        : lead >= 0xc0 ? 2
                                       : 0;
  uint32_t code = lead & (0x7fU >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte(i) & 0x3f);
  }
  constexpr uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  return code < least[length] || code > 0x10ffff || surrogate ? 0 : length;
}

// C0 and C1 controls, and the two characters that Unicode-aware readers take for line ends.
bool is_control(std::string_view character) {
  const auto lead = static_cast<uint8_t>(character[0]);
  return lead < ' ' || lead == 0x7f || character == "\u2028" || character == "\u2029" ||
         (lead == 0xc2 && static_cast<uint8_t>(character[1]) < 0xa0);
}

}  // namespace

std::string format_text(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != ',' && c != '"'; };
  std::string cell;
  if (text.find_first_of("=+-@") == 0) cell += '\'';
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
