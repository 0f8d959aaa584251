// The command processor's reading of a command buffer.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace adreno_sim {

struct RegisterWrite {
  uint32_t reg, value;
  bool after_idle;  // A wait for idle came just before.

  bool operator==(const RegisterWrite&) const = default;
};

struct Decoded {
  std::vector<RegisterWrite> writes;
  std::string fault;  // What would have hung the hardware, if anything.
};

Decoded decode_packets(std::span<const uint32_t> words);

}  // namespace adreno_sim
