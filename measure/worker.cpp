#include "measure/worker.h"

#include <pthread.h>

#include <cfenv>
#include <csignal>
#include <utility>

namespace drawmeter {

int Worker::start() {
  const std::lock_guard lock(mutex_);
  stopping_ = false;
  if (running_) return 0;
  // The thread inherits this mask. So it takes none of the program's signals, and a closed pipe or
  // a file size limit is only an error to it.
  sigset_t all;
  sigset_t former;
  sigfillset(&all);
  // But a layer below may follow reads of mapped memory by their faults, as gfxreconstruct does.
  sigdelset(&all, SIGSEGV);
  pthread_sigmask(SIG_SETMASK, &all, &former);
  pthread_t thread{};
  const auto entry = [](void* worker) -> void* {
    pthread_setname_np(pthread_self(), "drawmeter");
    // It inherits the program's traps and precision too, which under Direct3D 9 is 24 bits.
    std::fesetenv(FE_DFL_ENV);
    static_cast<Worker*>(worker)->run();
    return nullptr;
  };
  const int error = pthread_create(&thread, nullptr, entry, this);
  pthread_sigmask(SIG_SETMASK, &former, nullptr);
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
