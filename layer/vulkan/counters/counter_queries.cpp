#include "layer/vulkan/counters/counter_queries.h"

#include <algorithm>

#include "layer/vulkan/counters/query_source.h"

namespace drawmeter::vulkan {

std::optional<QueryRun> CounterQueries::take(size_t source, QueryKind& kind, uint32_t views) {
  if (by_source_.size() <= source) by_source_.resize(source + 1);
  if (kind.result_size() == 0) return by_source_[source].emplace_back(CounterQuery{&kind}).views;
  Leased* leased = lease_with_space(kind, views);
  if (!leased) return std::nullopt;
  const QueryRun run{leased->lease->slab->handle, leased->lease->first + leased->used, views};
  leased->used += views;
  by_source_[source].push_back({&kind, run});
  return run;
}

CounterQueries::Leased* CounterQueries::lease_with_space(QueryKind& kind, uint32_t views) {
  const auto last = std::find_if(leases_.rbegin(), leases_.rend(),
                                 [&](const Leased& one) { return one.kind == &kind; });
  if (last != leases_.rend() && last->used + views <= last->lease->size) return &*last;
  Slabs<QueryPool>::Lease lease = kind.pools.take(std::max(kind.lease_size, views));
  if (!lease) return nullptr;
  leases_.push_back({&kind, kind.copied, std::move(lease), 0});
  return &leases_.back();
}

void CounterQueries::add_secondary(const CounterQueries& secondary) {
  by_source_.resize(std::max(by_source_.size(), secondary.by_source_.size()));
  for (size_t source = 0; source < secondary.by_source_.size(); ++source) {
    const std::vector<CounterQuery>& more = secondary.by_source_[source];
    by_source_[source].insert(by_source_[source].end(), more.begin(), more.end());
  }
}

}  // namespace drawmeter::vulkan
