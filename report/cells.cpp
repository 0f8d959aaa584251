#include "report/cells.h"

namespace drawmeter::report {

// Appends the cells of `text`, which has no quoted one, to the first `count`. Cells are short and
// of no regular length, so a loop without a branch beats a search for each separator.
size_t CellSplitter::split_plain(std::string_view text, size_t count) {
  uint32_t* const ends = ends_.data();
  const char separator = separator_;
  size_t found = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < text.size(); ++i) {
    ends[found] = i;
    found += text[i] == separator;
  }
  ends[found++] = text.size();
  std::string_view* const cells = cells_.data() + count;
  for (size_t i = 0, start = 0; i < found; start = ends[i++] + 1) {
    cells[i] = {text.data() + start, ends[i] - start};
  }
  return count + found;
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
  if (ends_.size() <= line.size()) {
    ends_.resize(line.size() + 1);
    cells_.resize(line.size() + 1);
  }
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
