#include "layer/vulkan/query_set.h"

#include <algorithm>

namespace drawmeter::vulkan {

void QuerySet::add_secondary(std::shared_ptr<QuerySet> secondary) {
  if (!secondary->has_queries()) return;
  secondaries_.push_back(std::move(secondary));
  for (const QueryRun& run : secondaries_.back()->stamps_) append(stamps_, run);
  counters.add_secondary(secondaries_.back()->counters);
}

bool QuerySet::lease_more(uint32_t views) {
  constexpr uint64_t fewest = 4;
  // Asking a driver that is out of memory again at every draw would only slow the program.
  if (exhausted_) return false;
  const uint64_t wanted = std::max({fewest, uint64_t{views}, taken_ == 0 ? expected_ : taken_});
  Slabs<QueryPool>::Lease lease = pools_.take(std::min<uint64_t>(wanted, QueryPool::usual_size));
  exhausted_ = !lease;
  if (exhausted_) return false;
  const QueryRun run{lease->slab->handle, lease->first, 0};
  const uint32_t size = lease->size;
  leases_.push_back(std::move(lease));
  used_.push_back(run);
  left_ = size;
  return true;
}

}  // namespace drawmeter::vulkan
