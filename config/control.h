// The control FIFO, through which a user opens and closes captures.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "config/descriptor.h"

namespace drawmeter {

// Turns the bytes written to the FIFO into commands: a number of frames, 0 for "stop", or a
// negative number for "until stopped".
class ControlParser {
 public:
  struct Result {
    std::optional<int64_t> command;   // The last one wins.
    std::optional<std::string> junk;  // The first line that was no command.
  };

  // A line may come in pieces.
  void feed(std::string_view bytes, Result& result);
  // The writer has gone, so what it left is a whole line.
  void end_line(Result& result);

 private:
  std::string line_;
};

class ControlFifo {
 public:
  // Makes the FIFO if need be, and owner-only in any case. Returns what went wrong and what to do,
  // or an empty string.
  std::string open(const std::string& path);
  void close() noexcept { descriptor_.close(); }

  // The last command written since the previous call. Never blocks; reports junk.
  std::optional<int64_t> poll();

 private:
  void complain(const std::string& junk);

  Descriptor descriptor_;
  ControlParser parser_;
  int complaints_ = 0;
};

}  // namespace drawmeter
