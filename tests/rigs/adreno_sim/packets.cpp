#include "packets.h"

namespace adreno_sim {
namespace {

uint32_t bits(uint32_t word, int first, int count) { return word >> first & ((1U << count) - 1); }

// A field and its parity bit have an odd number of ones between them.
bool has_odd_parity(uint32_t header, int first, int count, int parity_bit) {
  uint32_t odd = bits(header, parity_bit, 1);
  for (int i = 0; i < count; i++) odd ^= bits(header, first + i, 1);
  return odd;
}

}  // namespace

Decoded decode_packets(std::span<const uint32_t> words) {
  Decoded decoded;
  bool idle = false;
  for (size_t at = 0; at < words.size();) {
    const uint32_t header = words[at++];
    const auto fault = [&](const char* what) {
      return Decoded{.fault = what + (" in word " + std::to_string(at - 1))};
    };
    if (bits(header, 24, 8) == 0x70) {
      if (!has_odd_parity(header, 0, 15, 15) || !has_odd_parity(header, 16, 7, 23))
        return fault("bad parity");
      const bool waits = bits(header, 16, 7) == 0x26, does_nothing = bits(header, 16, 7) == 0x10;
      if ((!waits && !does_nothing) || bits(header, 0, 15) != 0) return fault("unknown opcode");
      idle = idle || waits;
    } else if (bits(header, 28, 4) == 4) {
      if (!has_odd_parity(header, 0, 7, 7) || !has_odd_parity(header, 8, 19, 27))
        return fault("bad parity");
      if (bits(header, 0, 7) > words.size() - at) return fault("a packet that overruns the buffer");
      for (uint32_t i = 0; i < bits(header, 0, 7); i++)
        decoded.writes.push_back({bits(header, 8, 19) + i, words[at++], idle});
      idle = false;
    } else {
      return fault("unknown packet type");
    }
  }
  return decoded;
}

}  // namespace adreno_sim
