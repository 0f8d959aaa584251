#include "measure/output/row_formatter.h"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "measure/format/cell_text.h"
#include "measure/format/csv.h"

namespace drawmeter {
namespace {

constexpr size_t longest_number = 20;
constexpr uint32_t group_range = 10'000;

// Appends to room that is known to be large enough.
class Cursor {
 public:
  explicit Cursor(char* start) : end_(start) {}

  char* end() const { return end_; }

  // The text of a TextBuffer that has some, whose slack allows whole blocks to be copied.
  void cells(std::string_view text) {
    size_t done = 0;
    do {
      std::memcpy(end_ + done, text.data() + done, TextBuffer::slack);
      done += TextBuffer::slack;
    } while (done < text.size());
    end_ += text.size();
  }

  void number(uint64_t number) {
    if (number < 10) {
      *end_++ = static_cast<char>('0' + number);
    } else if (number < group_range) {
      end_ = std::to_chars(end_, end_ + 4, static_cast<uint16_t>(number)).ptr;
    } else {
      end_ = std::to_chars(end_, end_ + longest_number, number).ptr;
    }
  }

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

  void microseconds(uint64_t ns) {
    if (ns == 0) {
      end_ = std::copy_n("0.000", 5, end_);
      return;
    }
    number(ns / 1000);
    group(static_cast<uint32_t>(ns % 1000));
    end_[-4] = '.';
  }

 private:
  char* end_;
};

uint64_t nanoseconds(uint64_t ticks, double tick_ns) {
  constexpr double longest_ns = 9e18;
  if (ticks == 0) return 0;
  return std::llrint(std::min(static_cast<double>(ticks) * tick_ns, longest_ns));
}

// Appends the values with nothing between them.
template <class... Values>
void spell(TextBuffer& cells, const Values&... values) {
  const auto add = [&](const auto& value) {
    if constexpr (std::is_integral_v<std::remove_cvref_t<decltype(value)>>) {
      char* digits = cells.reserve(longest_number);
      cells.extend_to(std::to_chars(digits, digits + longest_number, value).ptr);
    } else {
      cells.append(value);
    }
  };
  (add(values), ...);
}

// Whether the cells have to be spelled again, for which they are left empty.
template <class Kept, class Shown>
bool renew(Kept& kept, const Shown& shown, bool stale = false) {
  if (!stale && kept.cells.size() > 0 && kept.shown == shown) return false;
  kept.shown = shown;
  kept.cells.cut_to(0);
  return true;
}

}  // namespace

void format_cpu_row(const CpuRow& row, TextBuffer& lines) {
  spell(lines, row.time_ns, ",", row.frame, ",", row.batch, ",0,", row.index, ",", row.events, ",",
        name_of(row.type), ",", row.count);
}

inline bool RowFormatter::keeps_cells_of(const Row& row) const {
  return hashes_.shown == row.shaders && place_.shown == std::tie(row.frame, row.batch, row.pass) &&
         kind_.shown == std::tie(row.events, row.type) &&
         description_.shown == std::tie(row.queue, row.flags) && label_.shown == row.label &&
         target_.shown == row.target;
}

[[gnu::noinline]] void RowFormatter::keep_cells(const Row& row) {
  if (renew(place_, std::tie(row.frame, row.batch, row.pass))) {
    spell(place_.cells, ",", row.frame, ",", row.batch, ",0,", row.pass, ",");
  }
  if (renew(kind_, std::tie(row.events, row.type))) {
    spell(kind_.cells, ",", row.events, ",", name_of(row.type), ",");
  }
  bool stale = renew(hashes_, row.shaders);
  if (stale) spell(hashes_.cells, ",", row.shaders->hash_columns, ",");
  for (auto [kept, text] : {std::pair(&label_, &row.label), std::pair(&target_, &row.target)}) {
    if (kept->shown == *text) continue;
    kept->shown = *text;
    kept->cell = format_text(*text);
    stale = true;
  }
  if (renew(description_, std::tie(row.queue, row.flags), stale)) {
    spell(description_.cells, ",", row.queue, ",", flag_words(row.flags), ",", label_.cell, ",",
          row.shaders->name_column, ",", target_.cell);
  }
}

[[gnu::noinline]] void RowFormatter::keep_high_ticks(uint64_t ticks) {
  renew(high_ticks_, ticks - ticks % group_range);
  spell(high_ticks_.cells, ticks / group_range);
}

[[gnu::flatten]] void RowFormatter::format(const Row& row, uint64_t idle_ticks, TextBuffer& lines) {
  // FreeCounters for all of a line's cells up to `time_us`.
  constexpr size_t longest_numbers = 512;
  if (!keeps_cells_of(row)) keep_cells(row);
  // All is read before anything is written: for all the compiler knows, a write may change it.
  const std::string_view place = place_.cells.text();
  const std::string_view kind = kind_.cells.text();
  const std::string_view hashes = hashes_.cells.text();
  const std::string_view description = description_.cells.text();
  const auto [start, end, index, count] = std::tuple(row.start, row.end, row.index, row.count);
  const uint64_t idle_ns = nanoseconds(idle_ticks, row.tick_ns);
  const uint64_t busy_ns = nanoseconds(row.busy, row.tick_ns);

  Cursor line(lines.reserve(longest_numbers + description.size()));
  // The buffer does not fit in the nearest cache, and a row fills about two cache lines.
  __builtin_prefetch(line.end() + 256, 1);
  __builtin_prefetch(line.end() + 320, 1);
  const auto spell_ticks = [&](uint64_t ticks) {
    if (ticks < group_range) return line.number(ticks);
    if (ticks < high_ticks_.shown || ticks - high_ticks_.shown >= group_range) {
      keep_high_ticks(ticks);
    }
    const auto low = static_cast<uint32_t>(ticks - high_ticks_.shown);
    line.cells(high_ticks_.cells.text());
    line.group(low);
  };
  spell_ticks(start);
  line.comma();
  spell_ticks(end);
  line.cells(place);
  line.number(index);
  line.cells(kind);
  line.number(count);
  line.cells(hashes);
  line.microseconds(idle_ns);
  line.comma();
  line.microseconds(busy_ns);
  line.cells(description);
  lines.extend_to(line.end());
}

}  // namespace drawmeter
