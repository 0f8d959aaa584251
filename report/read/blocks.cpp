#include "report/read/blocks.h"

#include <algorithm>

#include "report/read/quoted_breaks.h"

namespace drawmeter::report {

bool BlockReader::next(std::string& block) {
  block.assign(carry_);
  carry_.clear();
  while (read_more(block)) {
    const size_t whole_lines = block.rfind('\n') + 1;
    if (const size_t size = join_quoted_breaks({block.data(), whole_lines}, false); size > 0) {
      carry_.assign(block, size);
      block.resize(size);
      return true;
    }
    if (block.size() - whole_lines > longest_line) return true;
  }
  join_quoted_breaks(block, true);
  return !block.empty();
}

// Appends to `block`. Returns false if that was the last of the stream.
bool BlockReader::read_more(std::string& block) {
  // A block and its rows fit in a core's own cache.
  constexpr size_t block_size = 1 << 18;
  // A file ends, but a device such as /dev/zero need not.
  constexpr uint64_t endless = uint64_t{1} << 30;
  if (!ends_lines_with_cr_ && nul_bytes_ > endless && stream_->progress() == 0) return false;
  const size_t from = block.size();
  block.resize(from + block_size);
  const size_t count = stream_->read(block.data() + from, block_size);
  block.resize(from + count);
  squeeze_nuls(block, from);
  if (!ends_lines_with_cr_ && block.find_first_of("\r\n") != std::string::npos) {
    // Such a file may still have an LF inside a cell, and some others end lines with CR CR LF.
    ends_lines_with_cr_ = std::ranges::count(block, '\r') > 2 * std::ranges::count(block, '\n') + 1;
  }
  if (ends_lines_with_cr_ == true) std::ranges::replace(block, '\r', '\n');
  return count == block_size;
}

void BlockReader::squeeze_nuls(std::string& block, size_t from) {
  const size_t first = block.find('\0', from);
  if (first == std::string::npos) return;
  const std::string_view rest = std::string_view(block).substr(first);
  // Inside a long run all bytes are alike, which one comparison shows.
  const bool only_nuls = rest.starts_with(rest.substr(1));
  nul_bytes_ += only_nuls ? rest.size() : std::ranges::count(rest, '\0');
  if (only_nuls) block.resize(first + 1);
  const auto are_nuls = [](char a, char b) { return a == '\0' && b == '\0'; };
  block.erase(std::unique(block.begin() + (first > 0 ? first - 1 : 0), block.end(), are_nuls),
              block.end());
}

std::string_view take_line(std::string_view& text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  if (line.size() > longest_line) return line;
  while (line.ends_with('\r')) line.remove_suffix(1);
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  return line;
}

}  // namespace drawmeter::report
