#include "perf/intel/query_result.h"

#include <algorithm>

#include "perf/intel/report.h"

namespace drawmeter::perf::intel {
namespace {

constexpr size_t time_at = 0, clocks_at = 8, begin_time_at = 432, report_count_at = 532;

// Where a slot lies in a query's result.
struct ResultField {
  size_t at;
  size_t size;
  uint32_t bits;  // A value with more comes from a wrap that the driver got wrong.
};

// The slice and unslice frequencies at 480 and 488 are of no use. Mesa takes them from the first
// word of the query's reports, where the GPU writes the number that Mesa gave the report.
ResultField field_of(uint8_t which, Generation generation, Summing summing) {
  const bool haswell = generation == Generation::haswell;
  // The time is in nanoseconds, from a 32-bit clock whose tick is at most 84 ns.
  if (which == slot::time) return {time_at, 8, 39};
  if (which == slot::clocks) return {clocks_at, 8, 32};
  // A driver may add up several pairs of reports, so these may have more bits than a report.
  if (which < slot::b) return {(haswell ? 8 : 16) + 8ul * (which - slot::a), 8, 48};
  const size_t b_at = haswell || summing == Summing::as_haswell ? 368 : 304;
  if (which < slot::pec) return {b_at + 8ul * (which - slot::b), 8, 48};
  if (which == slot::split) return {512, 4, 1};
  if (which == slot::frequency_changed) return {516, 4, 1};
  if (which == slot::core_frequency) return {520, 8, 34};
  return {496 + 8ul * (which - slot::perfcnt), 8, 44};
}

bool is_gen8_to_11(Generation generation) {
  return generation >= Generation::gen8 && generation <= Generation::gen11;
}

}  // namespace

Summing summing_of(Generation generation, MesaVersion mesa) {
  constexpr MesaVersion first_wrong = 2402, last_checked = 2601;
  if (!is_gen8_to_11(generation) || mesa < first_wrong) return Summing::right;
  return mesa <= last_checked ? Summing::as_haswell : Summing::unknown;
}

QueryResult::QueryResult(const Chip& chip, QueryApi api, MesaVersion mesa)
    : generation_(chip.generation()),
      api_(api),
      summing_(summing_of(generation_, mesa)),
      eus_(chip.topology.eu_count()),
      max_hz_(chip.max_hz),
      slots_(format_of(generation_).slots()) {
  slots_.set(slot::split);
  // Mesa leaves these registers unread on some GPUs, and their fields 0.
  if (generation_ != Generation::haswell && chip.platform.name != "CHV") {
    slots_.set(slot::core_frequency).set(slot::frequency_changed);
  }
  if (generation_ < Generation::gen12) slots_.set(slot::perfcnt).set(slot::perfcnt + 1);
  if (summing_ == Summing::right) return;
  const uint8_t first_lost = summing_ == Summing::as_haswell ? slot::c : slot::b;
  for (uint8_t which = first_lost; which < slot::pec; ++which) slots_.reset(which);
}

std::optional<Error> QueryResult::limitation() const {
  if (summing_ == Summing::right) return std::nullopt;
  return Error{std::string(summing_ == Summing::as_haswell
                               ? "on gen8 to 11 this Mesa drops the C counters"
                               : "on gen8 to 11 this Mesa may misplace the B and C counters") +
                   ", so what needs them is not offered, and a row that is long enough for an A "
                   "counter to pass 32 bits has empty cells",
               "counters=oa has them all"};
}

bool QueryResult::has_reports(Bytes result) const {
  return field<uint64_t>(result, time_at) != 0 ||
         (generation_ != Generation::haswell && field<uint64_t>(result, begin_time_at) != 0);
}

// There GL adds up the stream's reports within the query, but keeps only the last one's time.
bool QueryResult::has_whole_time(Bytes result) const {
  return api_ != QueryApi::gl || !is_gen8_to_11(generation_) ||
         field<uint32_t>(result, report_count_at) <= 1;
}

// The fastest counters sum two events a cycle over all execution units. The clocks wrap too.
bool QueryResult::may_have_wrapped(Bytes result) const {
  const double seconds = static_cast<double>(field<uint64_t>(result, time_at)) / 1e9;
  const double clocks = std::max(static_cast<double>(field<uint64_t>(result, clocks_at)),
                                 seconds * static_cast<double>(max_hz_));
  return 2 * eus_ * clocks >= 0x1p32;
}

Value QueryResult::read(Bytes result, uint8_t which) const {
  const bool is_cut = summing_ != Summing::right && which >= slot::a && which < slot::a + 32;
  if (is_cut && may_have_wrapped(result)) return {};
  const auto [at, size, bits] = field_of(which, generation_, summing_);
  const uint64_t value = size == 4 ? field<uint32_t>(result, at) : field<uint64_t>(result, at);
  return value >> bits == 0 ? Value::integer(value) : Value();
}

}  // namespace drawmeter::perf::intel
