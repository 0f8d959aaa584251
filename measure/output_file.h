// Where the capture's bytes go: stderr, a file, a compressed file, or a pipe.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "config/descriptor.h"
#include "measure/run_list.h"

namespace drawmeter {

// Errors are returned as what went wrong and what to do; an empty string is success.
class OutputFile {
 public:
  // An empty path is stderr.
  explicit OutputFile(std::string path);

  // Whether open() is likely to work. It changes nothing on the disk.
  std::string check() const;
  // Truncates the file, unless a live process is writing it or an earlier one of the same run
  // wrote it: then the pid goes into our file's name. Waits for the reader of a named pipe.
  std::string open();
  void close() noexcept { descriptor_.close(); }

  // Writes all of `lines`, or leaves a regular file as it was.
  std::string write(std::string_view lines);

  const std::string& path() const { return path_; }
  bool exists() const;
  // A regular file with a name of its own, beside which others can stand.
  bool is_regular() const { return regular_; }
  // How much to write at a time. Other writers cannot tear so small a write to a pipe.
  size_t chunk_size() const { return regular_ ? 256 * 1024 : 4096; }

 private:
  std::string open_path();
  bool claim();
  void step_aside(const std::string& why);
  std::string failure(std::string_view action, int error) const;

  std::string path_;
  RunList run_list_;
  bool keeps_former_;
  Descriptor descriptor_;
  bool regular_ = false;
  uint64_t size_ = 0;
  std::string compressed_;
};

// "a/b.csv.zst" with the tag 7 is "a/b.7.csv.zst".
std::string tagged_path(const std::string& path, const std::string& tag);

}  // namespace drawmeter
