#include "perf/adreno/poller.h"

#include <condition_variable>
#include <mutex>
#include <vector>

#include "perf/adreno/system.h"
#include "perf/thread.h"

namespace drawmeter::perf::adreno {
namespace {

class Poller final : public Feed {
 public:
  static constexpr char thread_name[] = "drawmeter-poll";

  Poller(std::unique_ptr<Probe> probe, size_t slots, std::chrono::nanoseconds period)
      : probe_(std::move(probe)), period_(period), totals_(slots) {}

  ~Poller() override {
    if (!thread_) return;
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    stop_.notify_one();
    pthread_join(*thread_, nullptr);
  }

  std::optional<Error> start() {
    if (!look()) return waiting_.error;
    if (!waiting_.moments.empty()) origin_ = {waiting_.moments[0].ticks, now_ns(CLOCK_MONOTONIC)};
    pthread_t thread{};
    const int error = start_thread<&Poller::poll_until_stopped>(thread, *this);
    if (error != 0) return Error{cannot("start a thread", error), "raise `ulimit -u`"};
    thread_ = thread;
    return std::nullopt;
  }

  std::optional<SampleClock::Origin> origin() const override { return origin_; }

  std::optional<Error> read(const Sink& sink) override {
    Batch batch;
    {
      const std::lock_guard lock(mutex_);
      std::swap(batch, waiting_);
    }
    const size_t slots = totals_.size();
    for (size_t i = 0; i < batch.moments.size(); ++i) {
      sink(batch.moments[i], std::span(batch.totals).subspan(i * slots, slots));
    }
    return batch.error;
  }

 private:
  struct Batch {
    std::vector<Moment> moments;
    std::vector<uint64_t> totals;
    std::optional<Error> error;
  };

  // While nobody reads, looks are skipped. Totals run on, so that only makes one sample long.
  static constexpr size_t most_waiting = 8192;

  void poll_until_stopped() try {
    using Clock = std::chrono::steady_clock;
    Clock::time_point due = Clock::now();
    for (;;) {
      // After a late look the next is not hurried: a very short sample says little.
      due = std::max(due + period_, Clock::now() + period_ / 2);
      std::unique_lock lock(mutex_);
      if (stop_.wait_until(lock, due, [&] { return stopping_; })) return;
      const bool has_space = waiting_.moments.size() < most_waiting;
      lock.unlock();
      if (has_space && !look()) return;
    }
  } catch (const std::bad_alloc&) {
    const std::lock_guard lock(mutex_);
    waiting_.error = Error{"out of memory"};  // Short enough to need none.
  }

  bool look() {
    const Result<std::optional<Moment>> moment = probe_->look(totals_);
    const std::lock_guard lock(mutex_);
    if (!moment) {
      waiting_.error = moment.error();
    } else if (*moment) {
      // In this order, so that no moment is left without its totals if memory runs out.
      waiting_.totals.insert(waiting_.totals.end(), totals_.begin(), totals_.end());
      waiting_.moments.push_back(**moment);
    }
    return static_cast<bool>(moment);
  }

  const std::unique_ptr<Probe> probe_;
  const std::chrono::nanoseconds period_;
  std::vector<uint64_t> totals_;
  std::optional<SampleClock::Origin> origin_;
  std::optional<pthread_t> thread_;
  std::mutex mutex_;
  std::condition_variable stop_;
  bool stopping_ = false;
  Batch waiting_;
};

}  // namespace

Result<std::unique_ptr<Feed>> start_polling(std::unique_ptr<Probe> probe, size_t slots,
                                            std::chrono::nanoseconds period) {
  auto poller = std::make_unique<Poller>(std::move(probe), slots, period);
  if (std::optional<Error> error = poller->start()) return *error;
  return std::unique_ptr<Feed>(std::move(poller));
}

}  // namespace drawmeter::perf::adreno
