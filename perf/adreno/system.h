// The system calls that the backends share.
#pragma once

#include <memory>
#include <string>

#include "base/os/clock.h"
#include "base/os/file.h"

namespace drawmeter::perf::adreno {

struct Unmap {
  size_t size;
  void operator()(std::byte* start) const;
};
using Mapping = std::unique_ptr<std::byte, Unmap>;

Result<Mapping> map_file(const os::File& file, uint64_t offset, size_t size, int protection);

bool is_permission_error(const Error& error);
// "cannot ACTION: REASON; REMEDY".
Error cannot(const std::string& action, Error error, std::string remedy = "see `dmesg`");
std::string hex(uint64_t number);

}  // namespace drawmeter::perf::adreno
