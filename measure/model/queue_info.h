// The facts about a Vulkan queue or GL context.
#pragma once

#include <string>

#include "measure/model/counters.h"
#include "perf/gpu.h"

namespace drawmeter {

struct QueueInfo {
  std::string api;
  std::string device;
  std::string driver;
  double tick_ns = 1;
  uint32_t valid_bits = 64;
  bool tiler = false;
  bool calibrated = false;    // Its executions can carry a reading of the GPU's clock.
  bool host_readback = true;  // Its stamps are read by the host where they can be, not copied.
  QueueCounters counters;
  // Only the program's own thread can fetch its stamps, so no other gains by waiting for them.
  bool polled_by_owner = false;
  perf::GpuIdentity gpu;  // For the sampled sources, which the session adds to `counters`.
};

}  // namespace drawmeter
