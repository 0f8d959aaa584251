#include "measure/worker.h"

#include <utility>

#include "perf/thread.h"

namespace drawmeter {

int Worker::start() {
  const std::lock_guard lock(mutex_);
  stopping_ = false;
  if (running_) return 0;
  pthread_t thread{};
  const int error = perf::start_thread<&Worker::run>(thread, *this);
  if (error == 0) pthread_detach(thread);
  running_ = error == 0;
  return error;
}

void Worker::stop() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  work_.notify_one();
}

void Worker::wake() {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(woken_, true)) work_.notify_one();
}

uint64_t Worker::request_round() {
  const std::lock_guard lock(mutex_);
  work_.notify_one();
  return ++requested_;
}

bool Worker::wait_for_round(uint64_t ticket, std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  return done_.wait_for(lock, patience, [&] { return served_ >= ticket || !running_; });
}

bool Worker::wait_until_stopped(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  return done_.wait_for(lock, patience, [&] { return !running_; });
}

void Worker::run() {
  std::unique_lock lock(mutex_);
  while (!stopping_ || served_ < requested_) {
    const uint64_t ticket = requested_;
    const bool awaited = ticket > served_;
    woken_ = false;
    lock.unlock();
    const std::chrono::microseconds pause = job_(awaited);
    lock.lock();
    served_ = ticket;
    if (awaited) done_.notify_all();
    work_.wait_for(lock, pause, [&] { return woken_ || stopping_ || served_ < requested_; });
  }
  running_ = false;
  done_.notify_all();
}

}  // namespace drawmeter
