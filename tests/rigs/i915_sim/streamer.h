// The command streamer of gen8 to 12: walks a batch, doing its register and memory commands.
#pragma once

#include <atomic>
#include <map>
#include <unordered_map>

#include "gpu.h"

namespace i915_sim {

// As much of the 3D pipeline's state as tells a driver's own draws from the program's.
struct PipelineState {
  uint32_t topology = 0;
  bool statistics = true;
  uint32_t pixel_surfaces = 0, pixel_table = 0;
  uint64_t surface_base = 0, table_pool = 0, vertex_buffers[2] = {};
};

// What the hardware saves and restores for each context.
struct Context {
  uint32_t hardware_id = 0;
  PipelineState pipeline;
  std::atomic<bool> hung{false};
  Counters counters{};  // Read by MI_REPORT_PERF_COUNT; only this context's work moves them.
  std::unordered_map<uint32_t, uint32_t> registers;
};

struct Mapping {
  uint8_t* data;
  uint64_t size;
};
using AddressSpace = std::map<uint64_t, Mapping>;  // By GPU address.
constexpr uint64_t address_mask = (1ull << 48) - 1;

// A batch that faults or never ends is abandoned, and its context is marked as hung.
void execute_batch(Gpu& gpu, Context& context, const AddressSpace& memory, uint64_t start);

}  // namespace i915_sim
