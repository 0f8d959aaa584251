// One numbering for all that an equation can read, whichever report or query it came from.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>

namespace drawmeter::perf::intel {

namespace slot {
enum : uint8_t {
  time,  // Ticks of $GpuTimestampFrequency.
  clocks,
  a,
  b = a + 45,
  c = b + 8,
  pec = c + 8,
  // The stream's. Frequencies are ratios times ticks.
  slice_ratio = pec + 64,
  unslice_ratio,
  timer_reports,
  switch_reports,
  trigger_reports,
  // The queries'.
  perfcnt,
  core_frequency = perfcnt + 2,
  frequency_changed,
  split,
  count,
};
}  // namespace slot

using Deltas = std::array<uint64_t, slot::count>;
using SlotSet = std::bitset<slot::count>;

}  // namespace drawmeter::perf::intel
