// Descriptors, folders and the small files of sysfs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace drawmeter::perf {

// It is closed in a forked child, whose copy would keep the GPU's counters from every other user.
class Descriptor {
 public:
  // Takes over `fd`, unless it is negative.
  explicit Descriptor(int fd);
  // `flags` are open()'s. On failure errno says why.
  Descriptor(const std::string& path, int flags);
  Descriptor(Descriptor&& other) noexcept
      : fd_(std::exchange(other.fd_, -1)), file_(std::move(other.file_)) {}
  ~Descriptor();

  explicit operator bool() const { return fd() >= 0; }
  // -1 also if the program has closed it, and may have a file of its own under that number.
  int fd() const;

  // These go on after a signal, and return the call's result or -errno.
  int ioctl(unsigned long request, void* argument) const;
  int64_t read(void* buffer, size_t size) const;

 private:
  int fd_;
  std::pair<uint64_t, uint64_t> file_;  // Device and inode.
};

// Sorted, and without the hidden ones. Nothing if `path` is no folder.
std::optional<std::vector<std::string>> names_in(const std::string& path);

// The first 4 KiB, which is all of a sysfs attribute or of a device tree property that we use.
std::optional<std::string> read_attribute(const std::string& path);
std::optional<uint64_t> number_in(const std::string& path);

}  // namespace drawmeter::perf
