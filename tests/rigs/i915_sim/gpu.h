// The hardware: clock, counters and OA unit. It lives in a mapped file, so every process
// started under one `run` sees the same GPU.
#pragma once

#include <pthread.h>

#include <array>
#include <cstdint>

namespace i915_sim {

struct Chip {
  uint32_t pci_id;
  uint32_t version;  // 120 for gen12.
  uint32_t subslices, eus_per_subslice;

  uint32_t eus() const { return subslices * eus_per_subslice; }
  uint32_t subslice_mask() const { return (1 << subslices) - 1; }
  uint32_t eu_mask() const { return (1 << eus_per_subslice) - 1; }
  uint32_t report_ticks_per_tick() const { return version == 125 ? 2 : 1; }
};

const Chip& chip();

constexpr uint64_t tick_hz = 19'200'000;
constexpr uint32_t full_frequency_ratio = 72;  // 1200 MHz, in units of 50/3 MHz
constexpr uint32_t no_context = 0xffffffff;
constexpr uint32_t max_oa_reports = 65536;  // 16 MiB

constexpr uint64_t core_clocks(uint64_t ticks) { return ticks * 125 / 2; }

// Indices into Counters: A0..A35, B0..B7, C0..C7.
constexpr int bank_a = 0, bank_b = 36, bank_c = 44, counter_count = 52;
using Counters = std::array<uint64_t, counter_count>;

// What a report holds.
struct Snapshot {
  uint32_t id, context;
  uint64_t ticks, clocks;
  Counters counters;
};

// A stretch of GPU time, over which the counters grow evenly.
struct Work {
  uint64_t ticks = 0;
  Counters growth{};
};

struct MetricSet {
  uint64_t id;  // 0 in a free slot
  char uuid[36];
  uint32_t mux_count, boolean_count, flex_count;
  std::array<uint64_t, 4096> registers;  // The (address, value) pairs, in that order.
};

struct OaUnit {
  bool enabled, sampling;
  bool holds_preemption, halves_gpu;
  uint32_t context;  // The context the stream is bound to, or no_context.
  uint64_t period;   // In ticks; 0 for no timer reports.
  uint64_t timer_reports, head, tail;
  bool buffer_lost;
  struct Slot {
    bool lost;
    Snapshot snapshot;
  } ring[max_oa_reports];

  bool readable() const { return buffer_lost || head != tail; }
};

struct Gpu {
  bool initialised;
  pthread_mutex_t mutex;
  uint64_t ticks, first_tick, first_wall_ns;
  uint32_t running_context, last_context_id;
  uint32_t frequency_ratio;
  uint64_t draws;  // Of programs.
  uint64_t last_metric_set_id;
  Counters counters;
  OaUnit oa;
  MetricSet metric_sets[128];

  uint64_t timestamp() const;  // What the TIMESTAMP register reads.
  Snapshot snapshot(uint32_t id, const Counters& values) const;
  void run(const Work& work);
  void switch_context(uint32_t context);
  void halve_frequency();
  void follow_wall_clock();  // Brings GPU time and real time together, if that knob is set.

 private:
  void sample(uint32_t reason);
};

// Exclusive access to the GPU, across threads and processes.
class LockedGpu {
 public:
  LockedGpu();
  ~LockedGpu();
  LockedGpu(const LockedGpu&) = delete;
  LockedGpu& operator=(const LockedGpu&) = delete;
  Gpu* operator->() const { return &gpu_; }
  Gpu& operator*() const { return gpu_; }

 private:
  Gpu& gpu_;
};

int64_t monotonic_ns();

}  // namespace i915_sim
