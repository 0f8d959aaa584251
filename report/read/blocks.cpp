#include "report/read/blocks.h"

#include <algorithm>

namespace drawmeter::report {

bool BlockReader::next(std::string& block) {
  // A block and its rows fit in a core's own cache.
  constexpr size_t block_size = 1 << 18;
  size_t size = carry_.size();
  block.resize(size + block_size);
  carry_.copy(block.data(), size);
  carry_.clear();
  for (;; block.resize(size + block_size)) {
    const size_t count = stream_->read(block.data() + size, block_size);
    size += count;
    block.resize(size);
    if (first_) ends_lines_with_cr_ = block.find('\n') == std::string::npos;
    first_ = false;
    if (ends_lines_with_cr_) std::replace(block.end() - count, block.end(), '\r', '\n');
    if (count < block_size) return size > 0;
    if (const size_t last = block.rfind('\n'); last != std::string::npos) {
      carry_.assign(block, last + 1);
      block.resize(last + 1);
      return true;
    }
    if (size > longest_line) return true;
  }
}

std::string_view take_line(std::string_view& text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  if (line.size() > longest_line) return line;
  while (line.ends_with('\r')) line.remove_suffix(1);
  while (line.starts_with('\0')) line.remove_prefix(1);
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  return line;
}

}  // namespace drawmeter::report
