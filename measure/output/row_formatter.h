// How rows are spelled in the CSV. Nothing here depends on the locale.
#pragma once

#include <string>
#include <tuple>

#include "base/text_buffer.h"
#include "measure/model/row.h"

namespace drawmeter {

// Both append a line without its end.
void format_cpu_row(const CpuRow& row, TextBuffer& lines);

class RowFormatter {
 public:
  void format(const Row& row, uint64_t idle_ticks, TextBuffer& lines);

 private:
  // Neighbouring rows mostly differ in their ticks and index alone. The cells between are kept
  // from row to row, and each run of them is spelled again only if what it shows has changed.
  template <class Shown>
  struct Kept {
    Shown shown{};
    TextBuffer cells;
  };

  struct KeptText {
    std::string shown;
    std::string cell;
  };

  bool keeps_cells_of(const Row& row) const;
  void keep_cells(const Row& row);
  void keep_high_ticks(uint64_t ticks);

  Kept<std::tuple<uint64_t, uint64_t, uint64_t>> place_;
  Kept<std::tuple<uint64_t, EventType>> kind_;
  Kept<const ShaderSet*> hashes_;
  Kept<std::tuple<uint32_t, Flags>> description_;  // With the label, name and target.
  KeptText label_;
  KeptText target_;
  Kept<uint64_t> high_ticks_;  // All but the last four digits.
};

}  // namespace drawmeter
