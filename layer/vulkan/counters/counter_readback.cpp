#include "layer/vulkan/counters/counter_readback.h"

#include <utility>

#include "layer/vulkan/device.h"
#include "layer/vulkan/wrapper.h"

namespace drawmeter::vulkan {
namespace {

class CountedSource final : public StampSource {
 public:
  CountedSource(std::unique_ptr<StampSource> stamps, std::shared_ptr<CounterReadback> counters)
      : stamps_(std::move(stamps)), counters_(std::move(counters)) {}

  State poll(std::span<uint64_t> stamps, Driver driver) override {
    const State state = stamps_->poll(stamps, driver);
    return state == State::ready && !counters_->poll(driver) ? State::pending : state;
  }

  std::vector<Readings> readings() override { return counters_->readings(); }

 private:
  std::unique_ptr<StampSource> stamps_;
  std::shared_ptr<CounterReadback> counters_;
};

template <class Visit>
void for_each_set(const QuerySets& sets, const Visit& visit) {
  for (const auto& set : sets) set->for_each_set(visit);
}

template <class Visit>
void for_each_counter_query(const QuerySets& sets, const Visit& visit) {
  for (const auto& set : sets) {
    const auto& by_source = set->counters.by_source();
    for (size_t source = 0; source < by_source.size(); ++source) {
      for (const CounterQuery& query : by_source[source]) visit(source, query);
    }
  }
}

}  // namespace

size_t ResultRun::stride() const { return kind->result_size(); }

std::vector<ResultRun> result_runs(const QuerySets& sets, bool copied) {
  std::vector<ResultRun> runs;
  for_each_counter_query(sets, [&](size_t, const CounterQuery& query) {
    if (query.kind->copied != copied || query.views.count == 0) return;
    QueryRun* last = runs.empty() ? nullptr : &runs.back().queries;
    if (last && last->pool == query.views.pool && last->first + last->count == query.views.first) {
      last->count += query.views.count;
    } else {
      runs.push_back({query.kind, query.views});
    }
  });
  return runs;
}

std::unique_ptr<StampSource> CounterReadback::source(Device& device, DeviceQueue& queue,
                                                     const std::shared_ptr<Wrapper>& wrapper,
                                                     const QuerySets& sets) {
  auto readback = std::make_shared<CounterReadback>(device, wrapper, sets);
  if (!readback->settled_) {
    readback->fence_ = device.fence_behind(queue);
    readback->run_->reader = readback;
  }
  return std::make_unique<CountedSource>(Wrapper::source(wrapper, sets), std::move(readback));
}

bool CounterReadback::prepare(const Device& device, const QuerySets& sets, bool simultaneous) {
  const auto run = std::make_shared<LastRun>();
  bool may_be_pending = false;
  for_each_set(sets, [&](QuerySet& set) {
    const std::shared_ptr<LastRun> last = std::exchange(set.counters.last_run, run);
    if (!last) return;
    if (const auto reader = last->reader.lock()) reader->save();
    may_be_pending |= simultaneous && !last->known_done;
  });
  // The wrapper's reset would be valid too. But older validation layers take a reset in the same
  // batch for one in the same buffer (VUID-vkCmdBeginQuery-None-02863).
  if (may_be_pending || !device.abilities.host_reset) return false;
  for_each_set(sets, [&](const QuerySet& set) {
    set.counters.for_each_used(false, [&](const QueryRun& used) {
      device.next.ResetQueryPool(device.handle, used.pool, used.first, used.count);
    });
  });
  return true;
}

CounterReadback::CounterReadback(const Driver& driver, std::shared_ptr<Wrapper> wrapper,
                                 QuerySets sets)
    : driver_(driver),
      wrapper_(std::move(wrapper)),
      sets_(std::move(sets)),
      host_runs_(result_runs(sets_, false)),
      run_(sets_.front()->counters.last_run),
      settled_(host_runs_.empty()) {}

bool CounterReadback::poll(StampSource::Driver driver) {
  if (!fence_) return true;
  const bool may_call = driver == StampSource::Driver::may_be_called;
  // Even if the results have been saved: the fence is used again once we let go of it.
  if (may_call && fence_->is_pending()) return false;
  const std::lock_guard lock(mutex_);
  if (!std::exchange(settled_, true) && may_call) read_on_host();
  return true;
}

void CounterReadback::save() {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(settled_, true) && wrapper_->is_done(StampSource::Driver::may_be_called)) {
    read_on_host();
  }
}

void CounterReadback::read_on_host() {
  run_->known_done = true;
  std::vector<std::byte> results;
  for (const ResultRun& run : host_runs_) {
    const size_t offset = results.size();
    results.resize(offset + run.bytes());
    // No flags are allowed (VUID-vkGetQueryPoolResults-queryType-09440).
    const VkResult result = driver_.next.GetQueryPoolResults(
        driver_.handle, run.queries.pool, run.queries.first, run.queries.count, run.bytes(),
        &results[offset], run.stride(), 0);
    if (result != VK_SUCCESS) return;
  }
  host_results_ = std::move(results);
}

std::vector<Readings> CounterReadback::readings() {
  const std::lock_guard lock(mutex_);
  const std::vector<uint64_t> words = wrapper_->counter_words();
  std::span<const std::byte> copied = std::as_bytes(std::span(words));
  std::span<const std::byte> from_host = host_results_;
  std::vector<Readings> readings;
  for_each_counter_query(sets_, [&](size_t source, const CounterQuery& query) {
    const QueryKind& kind = *query.kind;
    std::span<const std::byte>& rest = kind.copied ? copied : from_host;
    const size_t size = rest.empty() ? 0 : kind.result_size() * query.views.count;
    if (readings.size() <= source) readings.resize(source + 1);
    readings[source].add(kind.bracket, kind.turn, rest.first(size));
    rest = rest.subspan(size);
  });
  return readings;
}

}  // namespace drawmeter::vulkan
