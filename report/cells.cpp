#include "report/cells.h"

#include <endian.h>

#include <bit>
#include <cstring>

namespace drawmeter::report {
namespace {

// A bit for each of up to 64 bytes that is `wanted`. Cells are short and of no regular length, so
// comparing eight bytes at a time, with no branch, beats a search for each separator.
uint64_t places_of(char wanted, std::string_view text) {
  constexpr uint64_t ones = 0x0101010101010101, low_bits = 0x7f * ones;
  constexpr uint64_t gather = 0x0102040810204080;  // Brings a bit of each byte into the top one.
  uint64_t places = 0;
  size_t at = 0;
  for (; at + 8 <= text.size(); at += 8) {
    uint64_t word = 0;
    std::memcpy(&word, text.data() + at, 8);
    word = le64toh(word) ^ (ones * static_cast<unsigned char>(wanted));
    const uint64_t zero_bytes = ~(((word & low_bits) + low_bits) | word | low_bits) >> 7;
    places |= (zero_bytes * gather >> 56) << at;
  }
  for (; at < text.size(); ++at) places |= uint64_t{text[at] == wanted} << at;
  return places;
}

}  // namespace

// Appends the cells of `text`, which has no quoted one, to the first `count`.
size_t CellSplitter::split_plain(std::string_view text, size_t count) {
  std::string_view* cell = cells_.data() + count;
  size_t start = 0;
  for (size_t at = 0; at < text.size(); at += 64) {
    for (uint64_t bits = places_of(separator_, text.substr(at, 64)); bits != 0; bits &= bits - 1) {
      const size_t end = at + std::countr_zero(bits);
      *cell++ = {text.data() + start, end - start};
      start = end + 1;
    }
  }
  *cell++ = text.substr(start);
  return cell - cells_.data();
}

// Takes a quoted cell off the front of `text`, up to the separator after it.
bool CellSplitter::take_quoted(std::string_view& text, std::string_view& cell) {
  size_t close = text.find('"', 1);
  std::string undoubled;
  while (close != std::string_view::npos && text.substr(close).starts_with("\"\"")) {
    undoubled += text.substr(1, close);
    text.remove_prefix(close + 1);
    close = text.find('"', 1);
  }
  if (close == std::string_view::npos) return false;
  cell = text.substr(1, close - 1);
  if (!undoubled.empty()) cell = keep(undoubled.append(cell));
  text.remove_prefix(close + 1);
  while (text.starts_with(' ')) text.remove_prefix(1);
  return text.empty() || text.front() == separator_;
}

std::span<const std::string_view> CellSplitter::split(std::string_view line) {
  if (cells_.size() <= line.size()) cells_.resize(line.size() + 1);
  size_t count = 0;
  for (size_t quote = line.find('"'); quote != std::string_view::npos;) {
    const size_t before = line.substr(0, quote).find_last_not_of(' ');
    if (before != std::string_view::npos && line[before] != separator_) {
      quote = line.find('"', quote + 1);  // In the middle of a cell it is only a character.
      continue;
    }
    if (before != std::string_view::npos) count = split_plain(line.substr(0, before), count);
    line.remove_prefix(quote);
    if (!take_quoted(line, cells_[count++])) return {};
    if (line.empty()) return {cells_.data(), count};
    line.remove_prefix(1);
    quote = line.find('"');
  }
  return {cells_.data(), split_plain(line, count)};
}

std::string_view trimmed(std::string_view cell) {
  constexpr std::string_view no_break_space = "\xc2\xa0";
  for (size_t size = 0; size != cell.size();) {
    size = cell.size();
    if (cell.starts_with(' ') || cell.starts_with('\t')) cell.remove_prefix(1);
    if (cell.ends_with(' ') || cell.ends_with('\t')) cell.remove_suffix(1);
    if (cell.starts_with(no_break_space)) cell.remove_prefix(no_break_space.size());
    if (cell.ends_with(no_break_space)) cell.remove_suffix(no_break_space.size());
  }
  return cell;
}

}  // namespace drawmeter::report
