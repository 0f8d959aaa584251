// Little-endian fields at byte offsets, as the hardware, the kernel and recordings lay them out.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace drawmeter::perf::intel {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::span<const std::byte>;

// The caller has checked the size.
template <class Field>
Field field(Bytes bytes, size_t offset) {
  Field value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

constexpr uint64_t low_bits(uint64_t value, uint32_t count) {
  return count >= 64 ? value : value & ((uint64_t{1} << count) - 1);
}

}  // namespace drawmeter::perf::intel
