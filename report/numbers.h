// Reads the numbers in cells: quickly as we write them, and also as spreadsheets do.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace drawmeter::report {

// Digits and nothing else.
inline bool read_digits(std::string_view cell, uint64_t& number, int base = 10) {
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), number, base);
  return error == std::errc{} && end == cell.data() + cell.size();
}

// A finite number, perhaps with an exponent, spaces around it, or its digits grouped in threes.
std::optional<double> read_real(std::string_view cell, char decimal_mark);

// The same, if it is whole and not negative. Exact for all 64 bits, unless it has an exponent.
std::optional<uint64_t> read_whole(std::string_view cell, char decimal_mark);

// Microseconds, as whole nanoseconds.
std::optional<double> read_microseconds(std::string_view cell, char decimal_mark);

// With or without `0x`. An empty cell is 0.
std::optional<uint64_t> read_hex(std::string_view cell);

// Whether `cell` ends as `%.3f` prints.
bool has_three_decimals(std::string_view cell, char decimal_mark);

}  // namespace drawmeter::report
