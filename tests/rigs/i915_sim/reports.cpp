#include "reports.h"

#include <cstring>

#include "knobs.h"

namespace i915_sim {
namespace {

// A32u40_A4u32_B8_C8, or on 12.5 A24u40_A14u32_B8_C8.
std::vector<uint32_t> narrow_report(const Snapshot& s) {
  std::vector<uint32_t> r(64);
  r[0] = s.id;
  r[1] = s.ticks * chip().report_ticks_per_tick();
  r[2] = s.context;
  r[3] = s.clocks;
  for (int i = 0; i < 36; i++) r[4 + i] = s.counters[bank_a + i];
  for (int i = 0; i < 32; i++)
    r[40 + i / 4] |= (s.counters[bank_a + i] >> 32 & 0xff) << (i % 4 * 8);
  for (int i = 0; i < 16; i++) r[48 + i] = s.counters[bank_b + i];
  // A36 and A37 take the place of the high bytes of A0..3 and A24..27.
  if (chip().version == 125) r[40] = r[46] = s.clocks;
  return r;
}

// PEC64u64.
std::vector<uint32_t> wide_report(const Snapshot& s) {
  std::vector<uint64_t> fields = {s.id, s.ticks, s.context, s.clocks};
  fields.insert(fields.end(), s.counters.begin(), s.counters.end());
  std::vector<uint32_t> r(144);
  memcpy(r.data(), fields.data(), fields.size() * sizeof fields[0]);
  return r;
}

}  // namespace

std::vector<uint32_t> report_of(const Snapshot& snapshot) {
  return chip().version >= 200 ? wide_report(snapshot) : narrow_report(snapshot);
}

size_t report_size() { return chip().version >= 200 ? 576 : 256; }

}  // namespace i915_sim
