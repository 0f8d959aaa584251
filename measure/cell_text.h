// What the capture's writer and its readers both do with the text of cells.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "measure/columns.h"

namespace drawmeter {

// A spreadsheet would take a cell that starts with one of these for a formula.
inline constexpr std::string_view formula_starts = "=+-@";

// The length of the UTF-8 character that `text` starts with; 0 if it is malformed.
inline size_t character_length(std::string_view text) {
  const auto byte = [&](size_t i) { return i < text.size() ? static_cast<uint8_t>(text[i]) : 0; };
  const uint32_t lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xc0 || lead >= 0xf8) return 0;
  const size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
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
inline bool is_control(std::string_view character) {
  const auto lead = static_cast<uint8_t>(character[0]);
  return lead < ' ' || lead == 0x7f || character == "\u2028" || character == "\u2029" ||
         (lead == 0xc2 && static_cast<uint8_t>(character[1]) < 0xa0);
}

// The labels that both paths start with, as a view of `first`.
inline std::string_view common_labels(std::string_view first, std::string_view second) {
  const auto ends_label = [](std::string_view path, size_t at) {
    return at == path.size() || path.substr(at).starts_with(label_separator);
  };
  size_t length =
      std::mismatch(first.begin(), first.end(), second.begin(), second.end()).first - first.begin();
  while (length > 0 && !(ends_label(first, length) && ends_label(second, length))) --length;
  return first.substr(0, length);
}

// As in "tiled|merged".
inline std::string flag_words(Flags flags) {
  std::string words;
  for (const FlagSpec& spec : flag_specs) {
    if (flags & spec.bit) words.append(words.empty() ? 0 : 1, flag_separator).append(spec.word);
  }
  return words;
}

}  // namespace drawmeter
