#include "measure/csv.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

namespace drawmeter {
namespace {

// The length of the UTF-8 character that `text` starts with; 0 if it is malformed.
size_t character_length(std::string_view text) {
  const auto byte = [&](size_t i) { return i < text.size() ? static_cast<uint8_t>(text[i]) : 0; };
  const uint32_t lead = byte(0);
  if (lead < 0x80) return 1;
  const size_t length = lead >= 0xf8   ? 0
                        : lead >= 0xf0 ? 4
                        : lead >= 0xe0 ? 3
                        : lead >= 0xc0 ? 2
                                       : 0;
  uint32_t code = lead & (0x7fU >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte(i) & 0x3f);
  }
  constexpr uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  return code < least[length] || code > 0x10ffff || surrogate ? 0 : length;
}

// C0 and C1 controls, and the two characters that Unicode-aware readers take for line ends.
bool is_control(std::string_view character) {
  const auto lead = static_cast<uint8_t>(character[0]);
  return lead < ' ' || lead == 0x7f || character == "\u2028" || character == "\u2029" ||
         (lead == 0xc2 && static_cast<uint8_t>(character[1]) < 0xa0);
}

// Appends cells to a buffer that is known to be large enough.
class Cells {
 public:
  explicit Cells(char* start) : start_(start), end_(start) {}

  Cells& operator<<(std::string_view text) {
    append(text);
    *end_++ = ',';
    return *this;
  }

  Cells& operator<<(uint64_t number) {
    append(number);
    *end_++ = ',';
    return *this;
  }

  void microseconds(uint64_t ticks, double tick_ns) {
    constexpr double longest_ns = 9e18;
    const double exact = std::min(static_cast<double>(ticks) * tick_ns, longest_ns);
    const auto ns = static_cast<uint64_t>(std::llrint(exact));
    append(ns / 1000);
    *end_++ = '.';
    for (const uint64_t place : {100, 10, 1}) *end_++ = static_cast<char>('0' + ns / place % 10);
    *end_++ = ',';
  }

  void flags(Flags flags) {
    for (const FlagSpec& spec : flag_specs) {
      if (flags == 0) break;
      if (!(flags & spec.bit)) continue;
      append(spec.word);
      flags &= ~spec.bit;
      if (flags != 0) *end_++ = flag_separator;
    }
    *end_++ = ',';
  }

  std::string_view line() {
    end_[-1] = '\n';
    return {start_, static_cast<size_t>(end_ - start_)};
  }

 private:
  void append(std::string_view text) { end_ = std::copy(text.begin(), text.end(), end_); }
  void append(uint64_t number) { end_ = std::to_chars(end_, end_ + 20, number).ptr; }

  char* start_;
  char* end_;
};

}  // namespace

std::string format_text(std::string_view text) {
  std::string cell;
  if (text.find_first_of("=+-@") == 0) cell += '\'';
  bool quoted = false;
  while (!text.empty()) {
    const size_t length = character_length(text);
    const std::string_view character = length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(character.size());
    cell += is_control(character) ? " " : character;
    if (character == "\"") cell += '"';
    quoted |= character == "\"" || character == ",";
  }
  return quoted ? '"' + cell + '"' : cell;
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

const std::string& RowFormatter::TextCell::of(const std::string& new_text) {
  if (new_text != text) {
    cell = format_text(new_text);
    text = new_text;
  }
  return cell;
}

char* RowFormatter::reserve(size_t text_size) {
  constexpr size_t longest_numbers = 512;
  if (line_.size() < longest_numbers + text_size) line_.resize(longest_numbers + text_size);
  return line_.data();
}

std::string_view RowFormatter::format(const Row& row, uint64_t idle_ticks) {
  const std::string& label = label_.of(row.label);
  const std::string& target = target_.of(row.target);
  const std::string& name = row.shaders->name_column;
  Cells cells(reserve(label.size() + name.size() + target.size()));
  cells << row.start << row.end << row.frame << row.batch << "0" << row.pass << row.index
        << row.events << name_of(row.type) << row.count << row.shaders->hash_columns;
  cells.microseconds(idle_ticks, row.tick_ns);
  cells.microseconds(row.busy, row.tick_ns);
  cells << row.queue;
  cells.flags(row.flags);
  cells << label << name << target;
  return cells.line();
}

std::string_view RowFormatter::format(const CpuRow& row) {
  Cells cells(reserve(0));
  cells << row.time_ns << row.frame << row.batch << "0" << row.index << row.events
        << name_of(row.type) << row.count;
  return cells.line();
}

}  // namespace drawmeter
