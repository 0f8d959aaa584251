#include "report/common/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace drawmeter::report {
namespace {

bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

size_t offset_of_character(std::string_view text, size_t index) {
  for (size_t offset = 0; offset < text.size(); ++offset) {
    if (!is_continuation(text[offset]) && index-- == 0) return offset;
  }
  return text.size();
}

std::string three_digits(double value) {
  const double size = std::abs(value);
  return fmt::format("{:.{}f}", value, size < 9.995 ? 2 : size < 99.95 ? 1 : 0);
}

}  // namespace

std::string printable(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~'; })) {
    return std::string(text);
  }
  std::string result;
  while (!text.empty()) {
    const size_t length = character_length(text);
    const std::string_view character = text.substr(0, length);
    result += length == 0 ? "\ufffd" : is_control(character) ? " " : character;
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

size_t text_width(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), is_continuation);
}

std::string shortened(std::string_view text, size_t width) {
  constexpr std::string_view dots = "...";
  const size_t length = text_width(text);
  if (length <= width || width <= dots.size()) return std::string(text);
  const size_t head = (width - dots.size()) / 3;
  const size_t tail = width - dots.size() - head;
  return fmt::format("{}{}{}", text.substr(0, offset_of_character(text, head)), dots,
                     text.substr(offset_of_character(text, length - tail)));
}

std::string wrapped(std::string_view text, size_t width, std::string_view indent) {
  std::string result;
  size_t column = 0;
  while (!text.empty()) {
    // A command in backquotes stays on one line, to be copied.
    const size_t close = text.starts_with('`') ? text.find('`', 1) : 0;
    const std::string_view word = text.substr(0, text.find(' ', close == text.npos ? 0 : close));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    if (!result.empty()) {
      const bool fits = column + 1 + text_width(word) <= width;
      result.append(fits ? " " : "\n").append(fits ? "" : indent);
      column = fits ? column + 1 : indent.size();
    }
    result += word;
    column += text_width(word);
  }
  return result;
}

void append_part(std::string& text, std::string_view separator, std::string_view part) {
  if (!text.empty() && !part.empty()) text += separator;
  text += part;
}

std::string with_commas(uint64_t number) {
  std::string text = std::to_string(number);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string format_count(uint64_t number, std::string_view noun) {
  return counted(number, noun, with_commas(number));
}

double to_us(double ns) { return std::round(ns) / 1000; }

std::string format_ns(double ns) {
  const double size = std::abs(ns);
  if (size < 999.5) return fmt::format("{:.0f} ns", ns);
  if (size < 999.5e3) return three_digits(ns / 1e3) + " us";
  if (size < 999.5e6) return three_digits(ns / 1e6) + " ms";
  return three_digits(ns / 1e9) + " s";
}

std::string format_scaled(double value, std::string_view unit) {
  constexpr std::string_view prefixes[] = {"", "k", "M", "G", "T", "P"};
  size_t prefix = 0;
  for (; std::abs(value) >= 999.5 && prefix + 1 < std::size(prefixes); ++prefix) value /= 1000;
  std::string text = prefix == 0 ? fmt::format("{:.3g}", value) : three_digits(value);
  append_part(text, " ", fmt::format("{}{}", prefixes[prefix], unit));
  return text;
}

}  // namespace drawmeter::report
