#include "perf/adreno/system.h"

#include <sys/mman.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>

namespace drawmeter::perf::adreno {

Mapping::Mapping(const Descriptor& file, uint64_t offset, size_t size, int protection)
    : size_(size) {
  void* start = mmap(nullptr, size, protection, MAP_SHARED, file.fd(), static_cast<off_t>(offset));
  if (start != MAP_FAILED) start_ = static_cast<std::byte*>(start);
}

Mapping::~Mapping() {
  if (start_) munmap(start_, size_);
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
