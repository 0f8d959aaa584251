// Cuts a stream into blocks of whole lines, which threads can parse independently.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "report/read/stream.h"

namespace drawmeter::report {

inline constexpr size_t longest_line = 1'000'000;
inline constexpr std::string_view long_line_problem =
    "the line is longer than 1 MB, so this is not a capture";

class BlockReader {
 public:
  explicit BlockReader(std::unique_ptr<Stream> stream) : stream_(std::move(stream)) {}

  // Returns false at the end. A block ends in LF, unless it is the last or its line is too long.
  bool next(std::string& block);

  // Makes `lines` the start of the next block.
  void put_back(std::string_view lines) { carry_.insert(0, lines); }

  const Stream& stream() const { return *stream_; }

 private:
  std::unique_ptr<Stream> stream_;
  std::string carry_;
  bool first_ = true;
  bool ends_lines_with_cr_ = false;
};

// Takes a line off the front of `text`. The line's ending is dropped, and so are a byte-order mark
// and the NULs that two processes writing one file leave before it.
std::string_view take_line(std::string_view& text);

}  // namespace drawmeter::report
