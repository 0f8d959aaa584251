#include "report/read/quoted_breaks.h"

#include <algorithm>
#include <string_view>

namespace drawmeter::report {
namespace {

constexpr size_t none = std::string_view::npos;

// Spreadsheets hold 32,767 characters in a cell.
constexpr size_t longest_cell = 1 << 16;

// The header may be still to come, so any of the separators will do.
bool is_separator(char c) { return c == ',' || c == ';' || c == '\t' || c == '|'; }
bool is_cell_edge(char c) { return is_separator(c) || c == '\n' || c == '\r'; }

bool opens_cell(std::string_view before) {
  while (before.ends_with(' ')) before.remove_suffix(1);
  return before.empty() || is_cell_edge(before.back()) || before == "\xef\xbb\xbf";
}

bool closes_cell(std::string_view after) {
  while (after.starts_with(' ')) after.remove_prefix(1);
  return after.empty() || is_cell_edge(after.front());
}

size_t closing_quote(std::string_view text, size_t open) {
  text = text.substr(0, open + longest_cell);
  size_t close = text.find('"', open + 1);
  while (close != none && text.substr(close).starts_with("\"\"")) close = text.find('"', close + 2);
  return close;
}

size_t number_cells(std::string_view text) {
  size_t count = 0;
  for (size_t i = 1; i < text.size(); ++i) {
    count += text[i - 1] >= '0' && text[i - 1] <= '9' && is_separator(text[i]);
  }
  return count;
}

// Between two stray quotes lies at least a row's worth of numbers, as many as lie around them.
bool encloses_rows(std::string_view text, size_t open, size_t close) {
  const size_t inside = number_cells(text.substr(open, close - open));
  if (inside == 0) return false;
  const size_t start = text.rfind('\n', open) + 1;
  const size_t around = number_cells(text.substr(start, open - start)) +
                        number_cells(text.substr(close, text.find('\n', close) - close));
  return 2 * inside >= around;
}

}  // namespace

size_t join_quoted_breaks(std::span<char> lines, bool are_last) {
  const std::string_view text(lines.data(), lines.size());
  size_t line_end = 0;
  for (size_t at = text.find('"'); at != none; at = text.find('"', at + 1)) {
    if (!opens_cell(text.substr(0, at))) continue;
    if (line_end <= at) line_end = std::min(text.find('\n', at), text.size());
    const size_t close = closing_quote(text, at);
    if (close == none && !are_last && text.size() - at < longest_cell) {
      return text.rfind('\n', at) + 1;
    }
    if (close < line_end) {
      at = close;
    } else if (close != none && closes_cell(text.substr(close + 1)) &&
               !encloses_rows(text, at, close)) {
      std::ranges::replace(lines.subspan(at, close - at), '\n', quoted_break);
      at = close;
    } else {
      at = line_end;  // A stray quote spoils its own line only.
    }
  }
  return text.size();
}

}  // namespace drawmeter::report
