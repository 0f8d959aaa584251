// Counters that are read by a query, which begins before the work and ends after it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "perf/layout.h"

namespace drawmeter::perf {

// The half of such a source that needs no API: what its queries' results mean. The layers begin,
// end and fetch the queries. Any thread may call these.
class QueryDecoder {
 public:
  enum class Reading : uint8_t { complete, interrupted };

  virtual ~QueryDecoder() = default;

  virtual const Layout& layout() const = 0;
  // Counters that cannot be read at once are split into sets, which are multiplexed by frame, since
  // the program's work is never run twice.
  virtual uint32_t set_count() const { return 1; }
  // The bytes in one query's result.
  virtual size_t result_size(uint32_t set_index) const = 0;
  // False if the GPU wrote nothing to a query's result; with multiview, to its first view's.
  virtual bool has_counted(std::span<const std::byte> /*result*/) const { return true; }
  // Fills in `raws`, which has the layout's size and starts as no values. Those of other sets, and
  // those that cannot be true, stay so. An interrupted reading flags its row `disjoint`.
  virtual Reading decode(uint32_t set_index, std::span<const std::byte> result,
                         std::span<Value> raws) const = 0;
};

}  // namespace drawmeter::perf
