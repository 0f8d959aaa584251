// Settings taken from the environment, and diagnostics. README.md documents each knob.
#pragma once

#include <cstdint>
#include <string>

namespace i915_sim {

struct Knobs {
  std::string dir;    // The device's directory, made by `run`; empty turns the library off.
  std::string trace;  // Ground-truth CSV; empty for none.
  bool trace_writes;
  bool xe;  // Counters are reached through the xe driver's ioctls.
  bool log_ioctls;
  bool wall_clock;
  bool cap_perfmon;
  bool rival;  // Another profiler gets the OA unit just before a driver does.
  bool suit_old_anv;
  uint64_t pci_id;
  uint64_t latency_us;
  uint64_t slower_at, preempt_at;
  uint64_t clock_start, counter_start, timestamp_bits;
  uint64_t submit_ticks, stall_ticks;
  uint64_t draw_ticks, vertex_ticks, dispatch_ticks, group_ticks;
  uint64_t perf_revision, oa_buffer_reports, report_lost_every, buffer_lost_every;
};

const Knobs& knobs();

[[gnu::format(printf, 1, 2)]] void warn(const char* format, ...);
[[noreturn]] void die(const std::string& message);

}  // namespace i915_sim
