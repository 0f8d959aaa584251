// Pieces of messages.
#pragma once

#include <string>
#include <string_view>
#include <system_error>

namespace drawmeter::perf {

// Text from a file or from the user, made fit for a one-line message.
inline std::string shown(std::string_view text) {
  constexpr size_t longest = 100;
  std::string line = "'";
  for (const char c : text.substr(0, longest)) line += c >= ' ' && c <= '~' ? c : '?';
  return line + (text.size() > longest ? "...'" : "'");
}

inline std::string errno_text(int error) { return std::generic_category().message(error); }

}  // namespace drawmeter::perf
