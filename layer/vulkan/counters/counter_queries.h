// The counter queries that one recording begins.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "layer/vulkan/objects/resources.h"

namespace drawmeter::vulkan {

class CounterReadback;
struct QueryKind;

struct CounterQuery {
  const QueryKind* kind;
  QueryRun views;  // One query for each view (VUID-vkCmdBeginQuery-query-00808).
};

// The latest submission of some queries.
struct LastRun {
  std::atomic<bool> known_done{false};
  std::weak_ptr<CounterReadback> reader;  // If the host has results to read from them.
};

class CounterQueries {
 public:
  // Nothing if the driver has no more.
  std::optional<QueryRun> take(size_t source, QueryKind& kind, uint32_t views);
  // The source's last query held no work, so no row will ask for it.
  void forget_last(size_t source) { by_source_[source].pop_back(); }
  void add_secondary(const CounterQueries& secondary);

  bool empty() const { return by_source_.empty(); }
  // Each source's, with those of the secondaries, in the order in which they begin.
  const std::vector<std::vector<CounterQuery>>& by_source() const { return by_source_; }

  // Of its own queries, those that the GPU copies or those that the host reads.
  template <class Reset>
  void for_each_used(bool copied, const Reset& reset) const {
    for (const Leased& one : leases_) {
      if (one.copied == copied)
        reset(QueryRun{one.lease->slab->handle, one.lease->first, one.used});
    }
  }

  std::shared_ptr<LastRun> last_run;  // Null if there has been none.

 private:
  struct Leased {
    const QueryKind* kind;
    bool copied;
    Slabs<QueryPool>::Lease lease;
    uint32_t used;
  };

  Leased* lease_with_space(QueryKind& kind, uint32_t views);

  std::vector<Leased> leases_;
  std::vector<std::vector<CounterQuery>> by_source_;
};

}  // namespace drawmeter::vulkan
