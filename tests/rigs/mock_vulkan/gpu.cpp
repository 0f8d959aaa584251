#include "gpu.h"

#include <cinttypes>

#include "knobs.h"

namespace mock_vulkan {

Gpu::Gpu() : ticks_(knobs().clock_start) {}

void Gpu::begin_batch(uint32_t queue) {
  queue_ = queue;
  ticks_ += idle_ticks_before_batch;
  trace("batch", 0, 0);
}

void Gpu::spend(const Cost& cost, uint64_t items) {
  if (cost.is_event) {
    events_++;
    if (events_ == knobs().lose_at) lost_ = true;
    if (events_ == knobs().step_at) ticks_ -= knobs().step_ticks;
  }
  if (lost_) return;
  trace(cost.kind, cost.ticks + items, items);
  ticks_ += cost.ticks + items;
  items_ += items;
}

void Gpu::end_batch() {
  if (knobs().trace) fflush(knobs().trace);
}

uint64_t Gpu::timestamp() const { return ticks_ & (UINT64_MAX >> (64 - knobs().timestamp_bits)); }

void Gpu::trace(const char* kind, uint64_t ticks, uint64_t items) const {
  if (!knobs().trace) return;
  fprintf(knobs().trace, "%u,%s,%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n", queue_, kind, ticks_, ticks,
          items);
}

}  // namespace mock_vulkan
