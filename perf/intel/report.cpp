#include "perf/intel/report.h"

namespace drawmeter::perf::intel {
namespace {

// clang-format off
constexpr CounterRun haswell_runs[] = {  // A45_B8_C8
    // first slot  count bits  low @  high @
    {slot::a,       45,   32,    12},
    {slot::b,       16,   32,   192},
};
constexpr CounterRun gen8_runs[] = {  // A32u40_A4u32_B8_C8
    {slot::clocks,   1,   32,    12},
    {slot::a,       32,   40,    16,  160},
    {slot::a + 32,   4,   32,   144},
    {slot::b,       16,   32,   192},
};
constexpr CounterRun gen12_5_runs[] = {  // A24u40_A14u32_B8_C8
    {slot::clocks,   1,   32,    12},
    {slot::a,        4,   32,    16},
    {slot::a + 4,   20,   40,    32,  164},
    {slot::a + 24,   4,   32,   112},
    {slot::a + 28,   4,   40,   128,  188},
    {slot::a + 32,   5,   32,   144},
    {slot::a + 37,   1,   32,   184},
    {slot::b,       16,   32,   192},
};
constexpr CounterRun xe2_runs[] = {  // PEC64u64
    {slot::clocks,   1,   64,    24},
    {slot::pec,     64,   64,    32},
};

//                                     size i915       xe  xe file  time @  context @
constexpr ReportFormat haswell_format{  256,   5,       0,       0,      4,   0, haswell_runs};
constexpr ReportFormat gen8_format{     256,  10,   0x500,       4,      4,   8, gen8_runs};
constexpr ReportFormat gen12_5_format{  256,  12,   0x500,       6,      4,   8, gen12_5_runs};
constexpr ReportFormat xe2_format{      576,   0, 0x10105,      11,      8,  16, xe2_runs};
// clang-format on

template <class Word>
void subtract_words(const CounterRun& run, Bytes begin, Bytes end, uint64_t* __restrict deltas) {
  for (size_t i = 0, count = run.count, at = run.low_at; i < count; ++i, at += sizeof(Word)) {
    deltas[i] = static_cast<Word>(field<Word>(end, at) - field<Word>(begin, at));
  }
}

void subtract_40_bits(const CounterRun run, Bytes begin, Bytes end, uint64_t* __restrict deltas) {
  for (size_t i = 0; i < run.count; ++i) {
    const auto value = [&](Bytes report) {
      return field<uint32_t>(report, run.low_at + 4 * i) |
             uint64_t{field<uint8_t>(report, run.high_at + i)} << 32;
    };
    deltas[i] = low_bits(value(end) - value(begin), 40);
  }
}

// Unrolled for each layout, so that all offsets and counts are constants.
template <const auto& runs>
[[gnu::flatten]] void subtract_runs(Bytes begin, Bytes end, Deltas& deltas) {
#pragma GCC unroll 8
  for (const CounterRun& run : runs) {
    uint64_t* first = &deltas[run.first_slot];
    if (run.bits == 32) subtract_words<uint32_t>(run, begin, end, first);
    if (run.bits == 40) subtract_40_bits(run, begin, end, first);
    if (run.bits == 64) subtract_words<uint64_t>(run, begin, end, first);
  }
}

bool is_context_valid(Generation generation, uint32_t id) {
  // From gen12 on the kernel ignores the bit, so it cannot be relied on.
  if (generation >= Generation::gen12) return true;
  return (id >> (generation == Generation::gen8 ? 25 : 16) & 1) != 0;
}

}  // namespace

void ReportFormat::subtract(Bytes begin, Bytes end, Deltas& deltas) const {
  if (runs.data() == haswell_runs) subtract_runs<haswell_runs>(begin, end, deltas);
  if (runs.data() == gen8_runs) subtract_runs<gen8_runs>(begin, end, deltas);
  if (runs.data() == gen12_5_runs) subtract_runs<gen12_5_runs>(begin, end, deltas);
  if (runs.data() == xe2_runs) subtract_runs<xe2_runs>(begin, end, deltas);
}

SlotSet ReportFormat::slots() const {
  SlotSet slots;
  slots.set(slot::time);
  for (const CounterRun& run : runs) {
    for (size_t i = 0; i < run.count; ++i) slots.set(run.first_slot + i);
  }
  return slots;
}

const ReportFormat& format_of(Generation generation) {
  if (generation == Generation::haswell) return haswell_format;
  if (generation == Generation::gen12_5) return gen12_5_format;
  return generation == Generation::xe2 ? xe2_format : gen8_format;
}

ReportHeader read_header(Generation generation, Bytes report) {
  constexpr uint32_t no_context = 0xffffffff;
  const ReportFormat& format = format_of(generation);
  ReportHeader header{.timestamp = field<uint32_t>(report, format.timestamp_at)};
  if (format.context_at == 0) return header;

  const auto id = field<uint32_t>(report, 0);
  const auto bits = [id](uint32_t first, uint32_t count) { return low_bits(id >> first, count); };
  const auto context = field<uint32_t>(report, format.context_at);
  // A report that a write to the trigger register caused has the written value in that field.
  header.has_context_field = generation < Generation::gen12 || !bits(25, 1);
  if (header.has_context_field && context != no_context && is_context_valid(generation, id)) {
    header.context = context;
  }
  header.timer = bits(19, 1);
  header.trigger = bits(20, 2) || !header.has_context_field;
  header.context_switch = bits(22, 1);
  header.unslice_ratio = bits(0, 9);
  if (generation < Generation::gen12) header.slice_ratio = bits(25, 7) | bits(9, 2) << 7;
  return header;
}

}  // namespace drawmeter::perf::intel
