// What a draw and a dispatch cost, and which counters they move. README.md has the same table.
#pragma once

#include "gpu.h"
#include "knobs.h"

namespace i915_sim {

constexpr uint64_t pixels_per_vertex = 16, vertices_per_primitive = 3;

inline Work busy_work(uint64_t ticks, uint64_t items) {
  const uint64_t clocks = core_clocks(ticks);
  const int stall = chip().version == 120 ? 11 : 8;
  Work work{ticks};
  work.growth[bank_a + 0] = clocks;                         // GpuBusy: 100%
  work.growth[bank_a + 7] = clocks * chip().eus() / 2;      // EuActive: 50%
  work.growth[bank_a + stall] = clocks * chip().eus() / 4;  // EuStall: 25%
  work.growth[bank_a + 32] = items;                         // ShaderMemoryAccesses
  work.growth[bank_b + 0] = clocks / 10;                    // SamplersBusy: 10%
  work.growth[bank_c + 0] = 1;                              // GtiWriteThroughput: 64 bytes
  work.growth[bank_c + 2] = items;                          // GtiReadThroughput: 64 bytes an item
  return work;
}

inline Work draw_work(uint64_t vertices) {
  Work work = busy_work(knobs().draw_ticks + knobs().vertex_ticks * vertices, vertices);
  work.growth[bank_a + 1] = vertices;                           // VsThreads
  work.growth[bank_a + 6] = vertices * pixels_per_vertex / 8;   // PsThreads
  work.growth[bank_a + 21] = vertices * pixels_per_vertex / 4;  // RasterizedPixels, in 2x2 quads
  work.growth[bank_a + 26] = vertices * pixels_per_vertex / 4;  // SamplesWritten, in 2x2 quads
  return work;
}

inline Work dispatch_work(uint64_t groups) {
  Work work = busy_work(knobs().dispatch_ticks + knobs().group_ticks * groups, groups);
  work.growth[bank_a + 4] = groups;  // CsThreads
  return work;
}

}  // namespace i915_sim
