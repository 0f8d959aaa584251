// Cuts a stream into blocks of whole lines, which threads can parse independently.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "report/read/stream.h"

namespace drawmeter::report {

inline constexpr size_t longest_line = 1'000'000;
inline constexpr std::string_view long_line_problem =
    "the line is longer than 1 MB, so this is not a capture";

// In a block a run of NULs is one NUL, and a line break inside quotes is `quoted_break`.
class BlockReader {
 public:
  explicit BlockReader(std::unique_ptr<Stream> stream) : stream_(std::move(stream)) {}

  // Returns false at the end. A block ends in LF, unless it is the last or its line is too long.
  bool next(std::string& block);

  // Makes `lines` the start of the next block.
  void put_back(std::string_view lines) { carry_.insert(0, lines); }

  const Stream& stream() const { return *stream_; }
  uint64_t nul_bytes() const { return nul_bytes_; }

 private:
  bool read_more(std::string& block);
  void squeeze_nuls(std::string& block, size_t from);

  std::unique_ptr<Stream> stream_;
  std::string carry_;
  std::optional<bool> ends_lines_with_cr_;
  uint64_t nul_bytes_ = 0;
};

// Takes a line off the front of `text`. Its ending is dropped, and so is a byte-order mark.
std::string_view take_line(std::string_view& text);

// What follows the last NUL of `line`; all of it if it has none.
inline std::string_view after_nuls(std::string_view line) {
  return line.substr(line.rfind('\0') + 1);
}

}  // namespace drawmeter::report
