// Reads a file, plain or zstd, in whole lines as it grows.
#pragma once

#include <string>

#include "base/os/file.h"
#include "report/read/stream.h"

namespace drawmeter::report {

class Tail {
 public:
  struct Text {
    std::string lines;
    bool after_gap = false;  // Lines were passed over or lost just before these.
  };

  // The file need not exist yet.
  explicit Tail(std::string path) : path_(std::move(path)) {}

  // Returns false if there was nothing new. The first text starts at the file's start. Of a plain
  // file only the last 128 MB follow it.
  bool read(Text& text);

  // Whether what was written before the last read() has all been read.
  bool is_at_end() const { return is_at_end_; }
  // Another file has its name, or it was truncated.
  bool was_replaced() const;

 private:
  class File;

  bool open();

  std::string path_;
  os::FileId id_;
  File* file_ = nullptr;  // Within `stream_`.
  std::unique_ptr<Stream> stream_;
  std::string rest_;  // Read, and not handed out yet.
  bool is_in_gap_ = false;
  bool is_at_end_ = true;
};

}  // namespace drawmeter::report
