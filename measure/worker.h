// The collector's thread: runs a job at intervals, or at once when asked.
#pragma once

#include <atomic>
#include <chrono>

#include "base/os/thread.h"

namespace drawmeter {

class Worker {
 public:
  // The job is told whether someone waits for it, and returns how long to sleep.
  using Job = std::function<std::chrono::microseconds(bool awaited)>;

  explicit Worker(Job job) : job_(std::move(job)) {}
  ~Worker();

  // Starts the thread unless it is running.
  Result<void> start();
  // The thread ends after its round. It would keep alive a process whose own threads have all
  // ended.
  void stop();

  void wake() { wakeup_.signal(); }
  // Asks for a round that begins after this call. Returns its ticket.
  uint64_t request_round();
  bool has_served(uint64_t ticket) const { return served_ >= ticket || !running_; }

 private:
  bool keeps_running();
  void run();

  const Job job_;
  os::Mutex mutex_;  // Keeps a start and the thread's end apart.
  os::Wakeup wakeup_;
  std::atomic<bool> running_{false};
  std::atomic<bool> stopping_{false};
  std::atomic<uint64_t> requested_{0};
  std::atomic<uint64_t> served_{0};
};

}  // namespace drawmeter
