// A file that a command writes.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace drawmeter::cli {

// A regular file appears, or replaces the former one, only once it is whole. Failures are refusals.
class OutputFile {
 public:
  // `path` is "-" for standard output. It may not be the capture `input`, nor that one's .json.
  OutputFile(std::string path, const std::string& input);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void flush();
  void finish();

 private:
  [[noreturn]] void refuse() const;

  std::string path_;
  std::string draft_;  // Empty if the file is written in place.
  FILE* file_ = nullptr;
};

}  // namespace drawmeter::cli
