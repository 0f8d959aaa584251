// Descriptors, folders and the small files of sysfs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace drawmeter::perf::intel {

class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  ~Descriptor();

  // `flags` are open()'s. On failure errno says why.
  static Descriptor open(const std::string& path, int flags);

  explicit operator bool() const { return fd_ >= 0; }
  int get() const { return fd_; }

  // These go on after a signal, and return the call's result or -errno.
  int ioctl(unsigned long request, void* argument) const;
  int64_t read(void* buffer, size_t size) const;

 private:
  int fd_;
};

// Sorted. Nothing if `path` is no folder.
std::optional<std::vector<std::string>> names_in(const std::string& path);

std::optional<uint64_t> number_in(const std::string& path);

}  // namespace drawmeter::perf::intel
