#include "layer/vulkan/objects/query_set.h"

#include <algorithm>
#include <utility>

namespace drawmeter::vulkan {

void QuerySet::add_secondary(std::shared_ptr<QuerySet> secondary) {
  if (!secondary->has_queries()) return;
  settle();
  secondaries_.push_back(std::move(secondary));
  for (const QueryRun& run : secondaries_.back()->stamps_) append(stamps_, run);
  counters.add_secondary(secondaries_.back()->counters);
}

std::optional<QueryRun> QuerySet::take(uint32_t views, bool wanted) {
  settle();
  if (left_ < views && !lease_more(views)) return std::nullopt;
  const QueryRun query{next_.pool, next_.first, 1};
  if (wanted) append(stamps_, query);
  if (wanted && views == 1) run_end_ = next_.first + left_;
  next_.first += views;
  left_ -= views;
  return query;
}

void QuerySet::settle() {
  run_end_ = 0;
  if (unsettled_ == 0) return;
  stamps_.back().count += unsettled_;
  next_.first += unsettled_;
  left_ -= std::exchange(unsettled_, 0);
}

bool QuerySet::lease_more(uint32_t views) {
  constexpr uint64_t fewest = 4;
  // Asking a driver that is out of memory again at every draw would only slow the program.
  if (exhausted_) return false;
  const uint64_t wanted = std::max({fewest, uint64_t{views}, leased_ == 0 ? expected_ : leased_});
  Slabs<QueryPool>::Lease lease = pools_.take(std::min<uint64_t>(wanted, QueryPool::usual_size));
  exhausted_ = !lease;
  if (exhausted_) return false;
  const QueryRun run{lease->slab->handle, lease->first, lease->size};
  leases_.push_back(std::move(lease));
  if (!used_.empty()) used_.back().count -= left_;
  leased_ -= std::exchange(left_, 0);
  next_ = used_.emplace_back(run);
  leased_ += left_ = run.count;
  return true;
}

}  // namespace drawmeter::vulkan
