// The bytes of a capture as UTF-8, whatever it was compressed or encoded with.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace drawmeter::report {

class Stream {
 public:
  virtual ~Stream() = default;

  // Gives fewer than `size` bytes only at the end.
  size_t read(char* data, size_t size);

  // Whether `prefix` comes next. Nothing is consumed.
  bool starts_with(std::string_view prefix);

  // How much of the file has been read, from 0 to 1; 0 for a pipe.
  virtual double progress() const = 0;

  // Whether the input ended in the middle of a compressed frame.
  virtual bool cut_short() const = 0;

 private:
  // Gives at least one byte, or none at the end.
  virtual size_t read_some(char* data, size_t size) = 0;

  std::string ahead_;
};

// `path` is "-" for standard input; messages call it `name`.
std::unique_ptr<Stream> open_stream(const std::string& path, const std::string& name);
// `text` must outlive it.
std::unique_ptr<Stream> stream_of(std::string_view text);

inline constexpr std::string_view zstd_magic = "\x28\xb5\x2f\xfd";
// It goes on after an end if `source` does.
std::unique_ptr<Stream> decompressed(std::unique_ptr<Stream> source, const std::string& name);

// A capture and the files beside it, in memory. A text is empty where there is no such file.
struct CaptureText {
  std::string rows;
  std::string calls;
  std::string sidecar;
};

}  // namespace drawmeter::report
