// Reading GPU memory and the fields of commands.
#pragma once

#include <cstdint>

#include "streamer.h"

namespace i915_sim {

// Thrown to abandon the batch.
struct Hang {
  const char* reason;
  uint64_t address;
};

constexpr uint32_t bits(uint32_t word, int high, int low) {
  return word >> low & ((2u << (high - low)) - 1);
}
constexpr bool bit(uint32_t word, int index) { return word >> index & 1; }
inline uint64_t qword(const uint32_t* words) { return words[0] | uint64_t(words[1]) << 32; }

inline uint8_t* bytes_at(const AddressSpace& memory, uint64_t where, uint64_t size) {
  auto found = memory.upper_bound(where);
  if (found != memory.begin()) {
    const auto& [base, mapping] = *--found;
    if (where - base + size <= mapping.size) return mapping.data + (where - base);
  }
  throw Hang{"access outside the submitted buffers", where};
}

inline uint32_t* words_at(const AddressSpace& memory, uint64_t where, uint64_t count) {
  return reinterpret_cast<uint32_t*>(bytes_at(memory, where, 4 * count));
}

}  // namespace i915_sim
