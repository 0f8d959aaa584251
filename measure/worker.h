// The collector's thread: runs a job at intervals, or at once when asked.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>

namespace drawmeter {

class Worker {
 public:
  static constexpr char thread_name[] = "drawmeter";

  // The job is told whether someone waits for it, and returns how long to sleep.
  using Job = std::function<std::chrono::microseconds(bool awaited)>;

  explicit Worker(Job job) : job_(std::move(job)) {}

  // Starts the thread unless it is running. Returns errno, or 0.
  int start();
  // The thread ends after its round. It would keep alive a process whose own threads have all
  // ended.
  void stop();

  void wake();
  // Asks for a round that begins after this call. Returns its ticket.
  uint64_t request_round();
  bool wait_for_round(uint64_t ticket, std::chrono::milliseconds patience);
  bool wait_until_stopped(std::chrono::milliseconds patience);

 private:
  void run();

  const Job job_;
  std::mutex mutex_;
  std::condition_variable work_;
  std::condition_variable done_;
  bool running_ = false;
  bool stopping_ = false;
  bool woken_ = false;
  uint64_t requested_ = 0;
  uint64_t served_ = 0;
};

}  // namespace drawmeter
