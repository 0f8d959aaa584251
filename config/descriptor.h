// A file descriptor that we keep for long in someone else's process.
#pragma once

#include <sys/types.h>

#include <atomic>

namespace drawmeter {

// A program may close every descriptor, and then be given the number of ours for a file of its own.
// So ours moves far above those that come next, and is checked before each use.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  // Takes over what open() has returned. If that is an error, returns false and keeps errno.
  bool adopt(int opened) noexcept;
  // Whether it has been adopted and not closed by us.
  bool is_held() const { return number_ >= 0; }
  // Its number, or -1 if that no longer stands for our file.
  int get() const noexcept;
  void close() noexcept;

 private:
  std::atomic<int> number_{-1};
  dev_t device_ = 0;
  ino_t inode_ = 0;
};

}  // namespace drawmeter
