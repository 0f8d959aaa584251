// Settings taken from the environment, and the rig's two outputs. README.md documents each knob.
#pragma once

#include <cstdint>
#include <string>

namespace adreno_sim {

// msm's kernels, newest first, and Qualcomm's.
enum class Kernel : uint8_t { stream, sysprof, old, kgsl };

struct Knobs {
  std::string dir;
  bool a740;
  Kernel kernel;
  uint64_t chip_id;
  std::string deny;
  std::string busy_group;
  uint64_t busy_counters;
  bool always_busy;
  uint64_t suspend_after, suspend_at_batch;
  bool clock_restarts;
  uint64_t clock_offset, idle_ms;
  uint64_t fifo_shift, free_memory_shift, timestamp_factor;
};

const Knobs& knobs();
bool is_denied(const char* what);

// Appends a line to the file `log`.
void note(const std::string& event);
// Reports misuse. Returns -EINVAL.
int complain(const std::string& text);

}  // namespace adreno_sim
