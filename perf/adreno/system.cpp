#include "perf/adreno/system.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>

namespace drawmeter::perf::adreno {

Descriptor::Descriptor(const std::string& path, int flags)
    : fd_(::open(path.c_str(), flags | O_CLOEXEC)) {}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

int Descriptor::call(unsigned long request, void* argument) const {
  for (;;) {
    const int result = ioctl(fd_, request, argument);
    if (result >= 0) return result;
    if (errno != EINTR) return -errno;
  }
}

Mapping::Mapping(const Descriptor& file, uint64_t offset, size_t size, int protection)
    : size_(size) {
  void* start = mmap(nullptr, size, protection, MAP_SHARED, file.fd(), static_cast<off_t>(offset));
  if (start != MAP_FAILED) start_ = static_cast<std::byte*>(start);
}

Mapping::~Mapping() {
  if (start_) munmap(start_, size_);
}

std::optional<std::string> read_attribute(const std::string& path) {
  const Descriptor file(path, O_RDONLY);
  if (!file) return std::nullopt;
  std::array<char, 4096> bytes{};
  const ssize_t size = ::read(file.fd(), bytes.data(), bytes.size());
  if (size < 0) return std::nullopt;
  return std::string(bytes.data(), static_cast<size_t>(size));
}

uint64_t now_ns(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<uint64_t>(now.tv_nsec);
}

bool is_refusal(int error) { return error == EPERM || error == EACCES; }

std::string cannot(const std::string& action, int error) {
  const char* words = is_refusal(error) ? "permission denied" : strerrordesc_np(error);
  return "cannot " + action + ": " + (words ? words : "error " + std::to_string(error));
}

std::string hex(uint64_t number) {
  std::array<char, 16> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), number, 16).ptr;
  return "0x" + std::string(digits.begin(), end);
}

}  // namespace drawmeter::perf::adreno
