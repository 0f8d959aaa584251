// How rows are spelled in the CSV. Nothing here depends on the locale.
#pragma once

#include <string>
#include <string_view>
#include <tuple>

#include "measure/columns.h"
#include "measure/cpu_log.h"
#include "measure/row.h"

namespace drawmeter {

// Labels and names are cut at this many bytes.
inline constexpr size_t longest_text = 1024;

// A text cell: valid UTF-8 on one line, quoted where need be, and never a spreadsheet formula.
std::string format_text(std::string_view text);
std::string format_hash(uint32_t hash);
std::string format_hash_columns(const ShaderHashes& hashes);
std::string format_cpu_row(const CpuRow& row);

class RowFormatter {
 public:
  // The line, with its end. It holds until the next call.
  std::string_view format(const Row& row, uint64_t idle_ticks);

 private:
  // Neighbouring rows mostly differ in their ticks and index alone. The cells between are kept
  // from row to row, and each run of them is spelled again only if what it shows has changed.
  template <class Shown>
  struct Kept {
    Shown shown{};
    std::string cells;
  };

  void keep_cells(const Row& row);

  std::string line_;
  Kept<std::tuple<uint64_t, uint64_t, uint64_t>> place_;
  Kept<std::tuple<uint64_t, EventType>> kind_;
  Kept<std::tuple<uint32_t, Flags, const ShaderSet*, std::string, std::string>> description_;
  Kept<uint64_t> high_ticks_;  // Without a comma.
};

}  // namespace drawmeter
