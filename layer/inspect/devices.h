// This machine's devices, found by opening their drivers as a program would.
//
// The libraries are loaded only when needed, so the command runs without them. None needs a
// display.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/result.h"
#include "perf/counter.h"
#include "perf/gpu.h"

namespace drawmeter::inspect {

// The counters of one source on one device, or why it has none.
struct AvailableCounters {
  std::string source;
  std::string api;     // "vulkan" or "gl"; empty for a source that needs neither.
  std::string device;  // Empty if none could be opened.
  Result<perf::Catalogue> catalogue;
  perf::GpuIdentity gpu;
};

struct Device {
  perf::GpuIdentity gpu;
  std::string api;  // "vulkan" or "gl".
  std::string driver;
  uint32_t stamp_bits = 0;  // The most of any queue; 0 if none has timestamps.
  double tick_ns = 1;
  uint32_t families_without_stamps = 0;
  bool tiler = false;
  bool has_raw_queries = false;             // The extension that the source `intel` needs.
  std::vector<AvailableCounters> counters;  // Of the sources that the driver itself has.
};

// An error if there is none.
Result<size_t> count_vulkan_devices();
Result<Device> vulkan_device(size_t index);
// The one that EGL gives.
Result<Device> gl_device();

// Of all devices, or with the reason why there is none.
std::vector<AvailableCounters> vulkan_counters();
std::vector<AvailableCounters> gl_counters();

// Whether the loader finds our layer in the environment as it is.
bool loader_finds_layer();

// Small frames of work, each awaited, until either limit is reached.
struct Exercise {
  uint64_t most_frames = 100;
  std::chrono::milliseconds longest{500};

  // `frame` runs one, and returns whether it could. Returns how many ran.
  template <class Frame>
  uint64_t run(const Frame& frame) const {
    const auto end = std::chrono::steady_clock::now() + longest;
    uint64_t frames = 0;
    while (frame() && ++frames < most_frames && std::chrono::steady_clock::now() < end) continue;
    return frames;
  }
};

// These return how many events they ran.
Result<uint64_t> exercise_vulkan(size_t index, const Exercise& exercise);
Result<uint64_t> exercise_gl(const Exercise& exercise);

}  // namespace drawmeter::inspect
