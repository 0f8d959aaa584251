// What Mesa's raw queries return, which depends on the GPU, the API and Mesa's version.
#pragma once

#include <optional>

#include "perf/gpu.h"
#include "perf/intel/chip.h"
#include "perf/intel/slots.h"
#include "perf/value.h"

namespace drawmeter::perf::intel {

enum class QueryApi : uint8_t { vulkan, gl };

// How Mesa adds up a GPU's reports.
enum class Summing : uint8_t {
  right,
  // From 24.2 on it takes those of gen8 to 11 for Haswell's. So the A counters have only 32 bits,
  // B lies where C belongs, C is lost, and its own equations read the wrong counters.
  as_haswell,
  unknown,  // One of the two: this Mesa is newer than any that was checked.
};

Summing summing_of(Generation generation, MesaVersion mesa);

class QueryResult {
 public:
  QueryResult(const Chip& chip, QueryApi api, MesaVersion mesa);

  size_t size() const { return generation_ >= Generation::gen9 ? 672 : 536; }
  // Those that it holds.
  const SlotSet& slots() const { return slots_; }
  // What the user should know about this Mesa.
  std::optional<Error> limitation() const;

  // These take a result of size(). Without a stream, the GPU writes no reports.
  bool has_reports(Bytes result) const;
  // Whether the time covers the whole query.
  bool has_whole_time(Bytes result) const;
  // No value if it cannot be true.
  Value read(Bytes result, uint8_t which) const;

 private:
  bool may_have_wrapped(Bytes result) const;

  Generation generation_;
  QueryApi api_;
  Summing summing_;
  uint32_t eus_;
  uint64_t max_hz_;
  SlotSet slots_;
};

}  // namespace drawmeter::perf::intel
