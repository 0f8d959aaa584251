#include "perf/adreno/poller.h"

#include <pthread.h>

#include <condition_variable>
#include <csignal>
#include <mutex>
#include <vector>

#include "perf/adreno/system.h"

namespace drawmeter::perf::adreno {
namespace {

class Poller final : public Feed {
 public:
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
    // The thread inherits this mask, and so takes none of the program's signals.
    sigset_t all;
    sigset_t former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    pthread_t thread{};
    const int error = pthread_create(&thread, nullptr, run, this);
    pthread_sigmask(SIG_SETMASK, &former, nullptr);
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

  static void* run(void* poller) {
    pthread_setname_np(pthread_self(), "drawmeter-poll");
    static_cast<Poller*>(poller)->poll_until_stopped();
    return nullptr;
  }

  void poll_until_stopped() {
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
  }

  bool look() {
    const Result<std::optional<Moment>> moment = probe_->look(totals_);
    const std::lock_guard lock(mutex_);
    if (!moment) {
      waiting_.error = moment.error();
    } else if (*moment) {
      waiting_.moments.push_back(**moment);
      waiting_.totals.insert(waiting_.totals.end(), totals_.begin(), totals_.end());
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
