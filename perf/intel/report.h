// OA reports: the snapshots of all counters that the hardware writes.
#pragma once

#include <optional>

#include "perf/intel/bytes.h"
#include "perf/intel/chip.h"
#include "perf/intel/slots.h"

namespace drawmeter::perf::intel {

// Counters of one width that lie side by side.
struct CounterRun {
  uint8_t first_slot;
  uint8_t count;
  uint8_t bits;  // 32, 40 or 64.
  uint16_t low_at;
  uint16_t high_at = 0;  // Of 40-bit counters: bits 39:32, a byte each.
};

struct ReportFormat {
  size_t size;
  uint32_t i915_id;          // 0 where that kernel has none.
  uint32_t xe_id;            // For opening a stream.
  uint32_t xe_recording_id;  // In xe-perf-recorder's files.
  size_t timestamp_at;
  size_t context_at;  // 0 if the reports have neither context nor reason.
  std::span<const CounterRun> runs;

  static constexpr size_t largest = 576;

  // How far each counter of `runs` advanced. Other slots are left alone.
  void subtract(Bytes begin, Bytes end, Deltas& deltas) const;
  // Those that a stream of such reports fills.
  SlotSet slots() const;
};

const ReportFormat& format_of(Generation generation);

struct ReportHeader {
  uint32_t timestamp = 0;  // The low bits of the reports' clock.
  std::optional<uint32_t> context;
  bool has_context_field = true;
  // Why it was written. Several may hold.
  bool timer = false;
  bool context_switch = false;
  bool trigger = false;
  // Frequencies, in units of 50/3 MHz.
  uint32_t slice_ratio = 0;
  uint32_t unslice_ratio = 0;
};

ReportHeader read_header(Generation generation, Bytes report);

}  // namespace drawmeter::perf::intel
