// How rows are spelled in the CSV. Nothing here depends on the locale.
#pragma once

#include <string>
#include <string_view>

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

class RowFormatter {
 public:
  // The line, with its end. It holds until the next call.
  std::string_view format(const Row& row, uint64_t idle_ticks);
  std::string_view format(const CpuRow& row);

 private:
  // Neighbouring rows mostly have the same text, which is then escaped once.
  struct TextCell {
    std::string text;
    std::string cell;
    const std::string& of(const std::string& new_text);
  };

  char* reserve(size_t text_size);

  std::string line_;
  TextCell label_;
  TextCell target_;
};

}  // namespace drawmeter
