// The headers of the packets that a command buffer is made of.
#pragma once

#include <bit>
#include <cstdint>

namespace drawmeter::perf::adreno {

inline constexpr uint32_t no_operation = 0x10, wait_for_idle = 0x26;

// The bit that gives `field` an odd number of ones.
constexpr uint32_t parity(uint32_t field) { return std::popcount(field) % 2 == 0 ? 1 : 0; }

constexpr uint32_t type7_header(uint32_t opcode, uint32_t count) {
  return 0x7000'0000 | count | parity(count) << 15 | opcode << 16 | parity(opcode) << 23;
}

constexpr uint32_t type4_header(uint32_t reg, uint32_t count) {
  return 0x4000'0000 | count | parity(count) << 7 | reg << 8 | parity(reg) << 27;
}

}  // namespace drawmeter::perf::adreno
