#include "report/site.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/text.h"

namespace drawmeter::report {

Site site_of(const Row& row) {
  Site site{.type = printable(row.type),
            .label = printable(row.label),
            .name = printable(row.name),
            .target = printable(row.target)};
  for (size_t i = 0; i < row.shaders.size(); ++i) {
    if (row.shaders[i] == 0) continue;
    append_part(site.shaders, " ", fmt::format("{}={:#x}", stage_names[i], row.shaders[i]));
  }
  return site;
}

SharedSite no_site() {
  static const SharedSite none = share({});
  return none;
}

std::string without_frame_number(std::string_view label) {
  constexpr std::string_view word = "frame";
  const std::string lower = ascii_lower(label);
  for (size_t at = lower.find(word); at != lower.npos; at = lower.find(word, at + 1)) {
    if (at > 0 && lower[at - 1] >= 'a' && lower[at - 1] <= 'z') continue;
    const size_t first = std::min(lower.find_first_not_of(" #:_", at + word.size()), lower.size());
    const size_t end = std::min(lower.find_first_not_of("0123456789", first), lower.size());
    if (end > first) return fmt::format("{}N{}", label.substr(0, first), label.substr(end));
  }
  return std::string(label);
}

std::string_view common_labels(std::string_view first, std::string_view second) {
  const auto ends_label = [](std::string_view path, size_t at) {
    return at == path.size() || path.substr(at).starts_with(label_separator);
  };
  size_t length =
      std::mismatch(first.begin(), first.end(), second.begin(), second.end()).first - first.begin();
  while (length > 0 && !(ends_label(first, length) && ends_label(second, length))) --length;
  return first.substr(0, length);
}

std::string_view take_label(std::string_view& path) {
  const std::string_view label = path.substr(0, path.find(label_separator));
  path.remove_prefix(std::min(path.size(), label.size() + label_separator.size()));
  return label;
}

std::string flag_words(Flags flags) {
  std::string words;
  for (const FlagSpec& spec : flag_specs) {
    if (flags & spec.bit) append_part(words, {&flag_separator, 1}, spec.word);
  }
  return words;
}

std::string flag_remark(Flags flags) {
  return flags & doubtful_flags ? fmt::format("({})", flag_words(flags & doubtful_flags)) : "";
}

}  // namespace drawmeter::report
