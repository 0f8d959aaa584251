#include "perf/adreno/packets.h"

#include <bit>

namespace drawmeter::perf::adreno {
namespace {

constexpr uint32_t wait_for_idle = 0x26;

// The bit that gives `field` an odd number of ones.
constexpr uint32_t parity(uint32_t field) { return std::popcount(field) % 2 == 0 ? 1 : 0; }

constexpr uint32_t type7_header(uint32_t opcode, uint32_t count) {
  return 0x7000'0000 | count | parity(count) << 15 | opcode << 16 | parity(opcode) << 23;
}

constexpr uint32_t type4_header(uint32_t reg, uint32_t count) {
  return 0x4000'0000 | count | parity(count) << 7 | reg << 8 | parity(reg) << 27;
}

}  // namespace

std::vector<uint32_t> select_packets(std::span<const Slot> slots) {
  std::vector<uint32_t> words;
  for (const Slot& slot : slots) {
    // A select register must not change under work in flight.
    words.push_back(type7_header(wait_for_idle, 0));
    words.push_back(type4_header(slot.select_register(), 1));
    words.push_back(slot.countable.selector);
  }
  return words;
}

}  // namespace drawmeter::perf::adreno
