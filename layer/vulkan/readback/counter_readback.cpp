#include "layer/vulkan/readback/counter_readback.h"

#include <utility>

#include "layer/vulkan/device.h"
#include "layer/vulkan/readback/gpu_readback.h"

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

}  // namespace

std::unique_ptr<StampSource> CounterReadback::source(Device& device, DeviceQueue& queue,
                                                     const std::shared_ptr<GpuReadback>& readback,
                                                     const QuerySets& sets) {
  auto counters = std::make_shared<CounterReadback>(device, readback, sets);
  if (!counters->settled_) {
    counters->fence_ = device.fence_behind(queue);
    counters->run_->reader = counters;
  }
  return std::make_unique<CountedSource>(GpuReadback::source(readback, sets), std::move(counters));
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
  // The readback's reset would be valid too. But older validation layers take a reset in the same
  // batch for one in the same buffer (VUID-vkCmdBeginQuery-None-02863).
  if (may_be_pending || !device.capabilities.host_reset) return false;
  for_each_set(sets, [&](const QuerySet& set) {
    set.counters.for_each_used(false, [&](const QueryRun& used) {
      device.next.ResetQueryPool(device.handle, used.pool, used.first, used.count);
    });
  });
  return true;
}

CounterReadback::CounterReadback(const Driver& driver, std::shared_ptr<GpuReadback> readback,
                                 QuerySets sets)
    : driver_(driver),
      readback_(std::move(readback)),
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
  if (!std::exchange(settled_, true) && readback_->is_done(StampSource::Driver::may_be_called)) {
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
  const std::vector<uint64_t> words = readback_->counter_words();
  std::span<const std::byte> copied = std::as_bytes(std::span(words));
  std::span<const std::byte> from_host = host_results_;
  std::vector<Readings> readings;
  for_each_counter_query(sets_, [&](size_t source, const CounterQuery& query) {
    const QueryKind& kind = *query.kind;
    std::span<const std::byte>& rest = kind.copied ? copied : from_host;
    const size_t size = rest.empty() ? 0 : kind.result_size() * query.views.count;
    if (readings.size() <= source) readings.resize(source + 1);
    readings[source].add(kind.decoder, kind.set_index, rest.first(size));
    rest = rest.subspan(size);
  });
  return readings;
}

}  // namespace drawmeter::vulkan
