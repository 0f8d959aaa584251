#include "report/read/numbers.h"

#include <cmath>
#include <string>

#include "base/text.h"
#include "report/read/cells.h"

namespace drawmeter::report {
namespace {

size_t leading_digits(std::string_view text) {
  size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  return count;
}

// Takes a mark that groups digits off the front of `text`, if three digits follow it.
bool take_group_mark(std::string_view& text, char decimal_mark) {
  for (const std::string_view mark : {",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"}) {
    if (mark.front() == decimal_mark || !text.starts_with(mark)) continue;
    if (leading_digits(text.substr(mark.size())) != 3) return false;
    text.remove_prefix(mark.size());
    return true;
  }
  return false;
}

// `cell` as C would write it; empty if it has a decimal mark that is not the file's.
std::string normalized_number(std::string_view cell, char decimal_mark) {
  cell = trim_cell(cell);
  std::string plain = cell.starts_with('-') ? "-" : "";
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const size_t head = leading_digits(cell);
  const bool may_be_grouped = head >= 1 && head <= 3 && cell.front() != '0';
  do {
    const size_t digits = leading_digits(cell);
    plain += cell.substr(0, digits);
    cell.remove_prefix(digits);
  } while (may_be_grouped && take_group_mark(cell, decimal_mark));
  if (cell.starts_with(decimal_mark)) return plain.append(".").append(cell.substr(1));
  return cell.starts_with('.') ? "" : plain.append(cell);
}

std::optional<double> plain_real(std::string_view text) {
  const std::optional<double> number = parse_number<double>(text);
  return number && std::isfinite(*number) && !text.starts_with('+') ? number : std::nullopt;
}

}  // namespace

std::optional<double> read_real(std::string_view cell, char decimal_mark) {
  if (uint64_t integer = 0; read_digits(cell, integer)) return integer;
  if (decimal_mark == '.') {
    if (const auto number = plain_real(cell)) return number;
  }
  return plain_real(normalized_number(cell, decimal_mark));
}

std::optional<uint64_t> read_integer(std::string_view cell, char decimal_mark) {
  const std::string plain = normalized_number(cell, decimal_mark);
  if (uint64_t integer = 0; read_digits(plain, integer)) return integer;
  const std::optional<double> real = plain_real(plain);
  if (!real || *real < 0 || *real >= 0x1p64 || *real != std::floor(*real)) return std::nullopt;
  return static_cast<uint64_t>(*real);
}

bool has_three_decimals(std::string_view cell, char decimal_mark) {
  return cell.size() > 4 && cell[cell.size() - 4] == decimal_mark;
}

std::optional<double> read_microseconds(std::string_view cell, char decimal_mark) {
  constexpr double longest_us = 1e17;
  uint64_t integer = 0;
  uint64_t thousandths = 0;
  if (has_three_decimals(cell, decimal_mark) &&
      read_digits(cell.substr(0, cell.size() - 4), integer) &&
      read_digits(cell.substr(cell.size() - 3), thousandths)) {
    return 1000.0 * integer + thousandths;
  }
  const std::optional<double> us = read_real(cell, decimal_mark);
  if (!us || std::abs(*us) > longest_us) return std::nullopt;
  return std::round(*us * 1000);
}

std::optional<uint64_t> read_hex(std::string_view cell) {
  if (!cell.starts_with("0x") || cell.ends_with(' ')) cell = trim_cell(cell);
  if (cell.empty()) return 0;
  if (cell.starts_with("0x") || cell.starts_with("0X")) cell.remove_prefix(2);
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), number, 16);
  const bool good = error == std::errc{} && end == cell.data() + cell.size();
  return good ? std::optional(number) : std::nullopt;
}

}  // namespace drawmeter::report
