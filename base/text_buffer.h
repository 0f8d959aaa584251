// Text that is written and copied with no call to the C library, for the path of every row.
#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>
#include <vector>

namespace drawmeter {

class TextBuffer {
 public:
  // This many bytes after the text, or after what was reserved, may be read or written.
  static constexpr size_t slack = 32;

  std::string_view text() const { return {bytes_.data(), size_}; }
  size_t size() const { return size_; }

  // Where up to `size` more bytes can be written, to be taken in by extend_to().
  char* reserve(size_t size) {
    if (size_ + size + slack > bytes_.size()) [[unlikely]] {
      bytes_.resize(std::max(size_ + size + slack, 2 * bytes_.size()));
    }
    return bytes_.data() + size_;
  }
  void extend_to(const char* end) { size_ = static_cast<size_t>(end - bytes_.data()); }

  void append(std::string_view more) {
    extend_to(std::copy(more.begin(), more.end(), reserve(more.size())));
  }
  void cut_to(size_t size) { size_ = size; }
  void remove_prefix(size_t size) {
    size_ -= size;
    if (size_ > 0) std::memmove(bytes_.data(), bytes_.data() + size, size_);
  }

 private:
  std::vector<char> bytes_;
  size_t size_ = 0;
};

}  // namespace drawmeter
