#include "perf/adreno/poller.h"

#include <utility>
#include <vector>

#include "base/os/thread.h"
#include "perf/adreno/system.h"

namespace drawmeter::perf::adreno {
namespace {

class Poller final : public CounterStream {
 public:
  Poller(std::unique_ptr<Probe> probe, size_t slots, std::chrono::nanoseconds period)
      : probe_(std::move(probe)), period_ns_(period.count()), totals_(slots) {}

  ~Poller() override {
    stop_.signal();
    thread_.join();
  }

  Result<void> start() {
    if (!poll()) return waiting_.status;
    if (!waiting_.moments.empty()) origin = {waiting_.moments[0].ticks, os::now_ns()};
    const Result<void> started = thread_.start("drawmeter-poll", [this] { poll_until_stopped(); });
    return started ? started : cannot("start a thread", started.error(), "raise `ulimit -u`");
  }

  Result<void> read(const Sink& sink) override {
    const Batch batch = take_waiting();
    const size_t slots = totals_.size();
    for (size_t i = 0; i < batch.moments.size(); ++i) {
      sink(batch.moments[i], std::span(batch.totals).subspan(i * slots, slots));
    }
    return batch.status;
  }

 private:
  struct Batch {
    std::vector<Moment> moments;
    std::vector<uint64_t> totals;
    Result<void> status;
  };

  // While nobody reads, polls are skipped. Totals run on, so that only makes one sample long.
  static constexpr size_t max_waiting = 8192;

  Batch take_waiting() {
    const std::lock_guard lock(mutex_);
    return std::exchange(waiting_, {});
  }

  void poll_until_stopped() try {
    for (uint64_t due = os::now_ns();;) {
      // After a late poll the next is not hurried: a very short sample says little.
      const uint64_t now = os::now_ns();
      due = std::max(due + period_ns_, now + period_ns_ / 2);
      if (stop_.wait_for(std::chrono::nanoseconds(due - now))) return;
      std::unique_lock lock(mutex_);
      if (waiting_.moments.size() >= max_waiting) continue;
      lock.unlock();
      if (!poll()) return;
    }
  } catch (const std::bad_alloc&) {
    const std::lock_guard lock(mutex_);
    waiting_.status = Error{"out of memory"};  // Short enough to need none.
  }

  bool poll() {
    const Result<std::optional<Moment>> moment = probe_->poll(totals_);
    const std::lock_guard lock(mutex_);
    if (!moment) {
      waiting_.status = moment.error();
    } else if (*moment) {
      // In this order, so that no moment is left without its totals if memory runs out.
      waiting_.totals.insert(waiting_.totals.end(), totals_.begin(), totals_.end());
      waiting_.moments.push_back(**moment);
    }
    return static_cast<bool>(moment);
  }

  const std::unique_ptr<Probe> probe_;
  const uint64_t period_ns_;
  std::vector<uint64_t> totals_;
  os::Thread thread_;
  os::Wakeup stop_;
  os::Mutex mutex_;
  Batch waiting_;
};

}  // namespace

Result<std::unique_ptr<CounterStream>> start_polling(std::unique_ptr<Probe> probe, size_t slots,
                                                     std::chrono::nanoseconds period) {
  auto poller = std::make_unique<Poller>(std::move(probe), slots, period);
  if (const Result<void> started = poller->start(); !started) return started.error();
  return poller;
}

}  // namespace drawmeter::perf::adreno
