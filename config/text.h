// Small pieces of text handling for what users type.
#pragma once

#include <charconv>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace drawmeter {

std::string_view trim(std::string_view text);

// ASCII only, whatever the program's locale.
std::string lower_case(std::string_view text);

// `text` cut short and without control characters, to be quoted in a one-line message.
std::string excerpt(std::string_view text);

// The whole of `text` as a decimal number.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

// A positive number with `us`, `ms` or `s`.
std::optional<std::chrono::nanoseconds> parse_time(std::string_view text);
std::string format_time(std::chrono::nanoseconds time);

// The candidate that `word` is most likely a slip for, if any is close.
std::optional<std::string_view> nearest_word(std::string_view word,
                                             std::span<const std::string_view> candidates);

}  // namespace drawmeter
