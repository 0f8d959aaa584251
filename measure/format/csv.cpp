#include "measure/format/csv.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace drawmeter {
namespace {

// A spreadsheet that splits at semicolons starts a cell after each, whatever our quotes say.
bool may_start_cell(std::string_view text, size_t at) { return at == 0 || text[at - 1] == ';'; }

// Spaces and quotes may be stripped first. Text that seems guarded counts too, to get a guard of
// its own, so that taking one off gives it back.
bool needs_guard(std::string_view text) {
  const size_t first = text.find_first_not_of(" \"'");
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

std::string valid_line(std::string_view text) {
  std::string line;
  while (!text.empty()) {
    const size_t length = character_length(text);
    const std::string_view character = length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(character.size());
    line += is_control(character) ? " " : character;
  }
  return line;
}

}  // namespace

std::string format_text(std::string_view text) {
  const auto is_plain = [](char c) {
    return c >= ' ' && c <= '~' && c != ',' && c != ';' && c != '"';
  };
  if (std::all_of(text.begin(), text.end(), is_plain) && !needs_guard(text)) {
    return std::string(text);
  }
  const std::string line = valid_line(text);
  std::string cell;
  for (size_t i = 0; i < line.size(); ++i) {
    if (may_start_cell(line, i) && needs_guard(std::string_view(line).substr(i))) cell += '\'';
    cell.append(line[i] == '"' ? 2 : 1, line[i]);
  }
  return line.find_first_of(",;\"") == std::string::npos ? cell : '"' + cell + '"';
}

std::string without_formula_guards(std::string_view cell) {
  std::string text;
  for (size_t i = 0; i < cell.size(); ++i) {
    const bool is_guard = cell[i] == '\'' && may_start_cell(cell, i) && needs_guard(cell.substr(i));
    if (!is_guard) text += cell[i];
  }
  return text;
}

std::string format_hash(uint32_t hash) {
  char text[10] = "0x";
  return {text, std::to_chars(text + 2, std::end(text), hash, 16).ptr};
}

std::string format_hash_columns(const ShaderHashes& hashes) {
  std::string columns;
  for (const uint32_t hash : hashes) columns += format_hash(hash) + ',';
  columns.pop_back();
  return columns;
}

}  // namespace drawmeter
