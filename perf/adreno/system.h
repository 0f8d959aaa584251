// The system calls that the ways in share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <utility>

namespace drawmeter::perf::adreno {

class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  // Leaves errno set if it fails.
  Descriptor(const std::string& path, int flags);
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  explicit operator bool() const { return fd_ >= 0; }
  int fd() const { return fd_; }
  // An ioctl's result, or minus its error number. It is repeated if a signal interrupts it.
  int call(unsigned long request, void* argument) const;

 private:
  int fd_;
};

class Mapping {
 public:
  // Leaves errno set if it fails.
  Mapping(const Descriptor& file, uint64_t offset, size_t size, int protection);
  Mapping(Mapping&& other) noexcept
      : start_(std::exchange(other.start_, nullptr)), size_(other.size_) {}
  Mapping& operator=(Mapping&&) = delete;
  ~Mapping();

  explicit operator bool() const { return start_ != nullptr; }
  std::byte* data() const { return start_; }

 private:
  std::byte* start_ = nullptr;
  size_t size_;
};

// The first 4 KiB, which is all of a sysfs attribute or of a device tree property that we use.
std::optional<std::string> read_attribute(const std::string& path);

uint64_t now_ns(clockid_t clock);

bool is_refusal(int error);
// "cannot ACTION: WORDS FOR THE ERROR".
std::string cannot(const std::string& action, int error);
std::string hex(uint64_t number);

}  // namespace drawmeter::perf::adreno
