#include "perf/adreno/system.h"

#include <sys/mman.h>

#include <array>
#include <cerrno>
#include <charconv>

namespace drawmeter::perf::adreno {

void Unmap::operator()(std::byte* start) const { munmap(start, size); }

Result<Mapping> map_file(const os::File& file, uint64_t offset, size_t size, int protection) {
  void* start =
      mmap(nullptr, size, protection, MAP_SHARED, file.descriptor(), static_cast<off_t>(offset));
  if (start == MAP_FAILED) return os::system_error(errno);
  return Mapping(static_cast<std::byte*>(start), {size});
}

bool is_permission_error(const Error& error) { return error.code == EPERM || error.code == EACCES; }

Error cannot(const std::string& action, Error error, std::string remedy) {
  if (is_permission_error(error)) error.reason = "permission denied";
  return error.during("cannot " + action, std::move(remedy));
}

std::string hex(uint64_t number) {
  std::array<char, 16> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), number, 16).ptr;
  return "0x" + std::string(digits.begin(), end);
}

}  // namespace drawmeter::perf::adreno
