#include "measure/csv.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

namespace drawmeter {
namespace {

// Room for all of a line's cells up to `time_us`.
constexpr size_t longest_numbers = 512;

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

// Appends to a buffer that is known to be large enough.
class Cursor {
 public:
  explicit Cursor(char* start) : end_(start) {}

  char* end() const { return end_; }

  void text(std::string_view text) { end_ = std::copy(text.begin(), text.end(), end_); }

  void number(uint64_t number) { end_ = std::to_chars(end_, end_ + 20, number).ptr; }

  // Exactly four digits.
  void group(uint32_t number) {
    static constexpr auto pairs = [] {
      std::array<std::array<char, 2>, 100> all{};
      for (size_t i = 0; i < all.size(); ++i) {
        all[i] = {static_cast<char>('0' + i / 10), static_cast<char>('0' + i % 10)};
      }
      return all;
    }();
    std::memcpy(end_, &pairs[number / 100], 2);
    std::memcpy(end_ + 2, &pairs[number % 100], 2);
    end_ += 4;
  }

  void comma() { *end_++ = ','; }

  void microseconds(uint64_t ticks, double tick_ns) {
    if (ticks == 0) return text("0.000");
    constexpr double longest_ns = 9e18;
    const double exact = std::min(static_cast<double>(ticks) * tick_ns, longest_ns);
    const auto ns = static_cast<uint64_t>(std::llrint(exact));
    number(ns / 1000);
    group(ns % 1000);
    end_[-4] = '.';
  }

 private:
  char* end_;
};

std::string format_flags(Flags flags) {
  std::string cell;
  for (const FlagSpec& spec : flag_specs) {
    if (flags & spec.bit) cell.append(cell.empty() ? 0 : 1, flag_separator).append(spec.word);
  }
  return cell;
}

// Replaces `cells` with the values, each followed by a comma.
template <class... Values>
void spell(std::string& cells, const Values&... values) {
  const auto add = [&](const auto& value) {
    if constexpr (std::is_integral_v<std::remove_cvref_t<decltype(value)>>) {
      char digits[20];
      cells.append(digits, std::to_chars(digits, std::end(digits), value).ptr);
    } else {
      cells += value;
    }
    cells += ',';
  };
  cells.clear();
  (add(values), ...);
}

}  // namespace

std::string format_text(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != ',' && c != '"'; };
  std::string cell;
  if (text.find_first_of("=+-@") == 0) cell += '\'';
  if (std::all_of(text.begin(), text.end(), is_plain)) return cell += text;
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

[[gnu::always_inline]] inline void RowFormatter::keep_cells(const Row& row) {
  const auto changed = [](auto& kept, const auto& shown) {
    if (!kept.cells.empty() && kept.shown == shown) return false;
    kept.shown = shown;
    return true;
  };
  if (changed(place_, std::tie(row.frame, row.batch, row.pass))) {
    spell(place_.cells, row.frame, row.batch, "0", row.pass);
  }
  if (changed(kind_, std::tie(row.events, row.type))) {
    spell(kind_.cells, row.events, name_of(row.type));
  }
  if (changed(description_, std::tie(row.queue, row.flags, row.shaders, row.label, row.target))) {
    spell(description_.cells, row.queue, format_flags(row.flags), format_text(row.label),
          row.shaders->name_column, format_text(row.target));
    description_.cells.back() = '\n';
    line_.resize(std::max(line_.size(), longest_numbers + description_.cells.size()));
  }
}

[[gnu::flatten]] std::string_view RowFormatter::format(const Row& row, uint64_t idle_ticks) {
  keep_cells(row);
  Cursor line(line_.data());
  for (const uint64_t ticks : {row.start, row.end}) {
    constexpr uint64_t low_range = 10'000;
    if (ticks < low_range) {
      line.number(ticks);
    } else {
      if (std::exchange(high_ticks_.shown, ticks / low_range) != ticks / low_range) {
        high_ticks_.cells = std::to_string(ticks / low_range);
      }
      line.text(high_ticks_.cells);
      line.group(ticks % low_range);
    }
    line.comma();
  }
  line.text(place_.cells);
  line.number(row.index);
  line.comma();
  line.text(kind_.cells);
  line.number(row.count);
  line.comma();
  line.text(row.shaders->hash_columns);
  line.comma();
  line.microseconds(idle_ticks, row.tick_ns);
  line.comma();
  line.microseconds(row.busy, row.tick_ns);
  line.comma();
  line.text(description_.cells);
  return {line_.data(), line.end()};
}

std::string format_cpu_row(const CpuRow& row) {
  std::string line;
  spell(line, row.time_ns, row.frame, row.batch, "0", row.index, row.events, name_of(row.type),
        row.count);
  line.back() = '\n';
  return line;
}

}  // namespace drawmeter
