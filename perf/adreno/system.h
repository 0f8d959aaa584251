// The system calls that the ways in share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "perf/clock.h"
#include "perf/files.h"

namespace drawmeter::perf::adreno {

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

bool is_refusal(int error);
// "cannot ACTION: WORDS FOR THE ERROR".
std::string cannot(const std::string& action, int error);
std::string hex(uint64_t number);

}  // namespace drawmeter::perf::adreno
