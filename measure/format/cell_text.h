// What the capture's writer and its readers both do with the text of cells.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/text.h"
#include "measure/format/columns.h"

namespace drawmeter {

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
