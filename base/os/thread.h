// Threads, locks and waits that are safe in someone else's process.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <mutex>

#include "base/result.h"

namespace drawmeter::os {

// While it lives the thread cannot be cancelled, and afterwards errno is as it was.
class Undisturbed {
 public:
  Undisturbed();
  ~Undisturbed();

 private:
  int errno_;
  int cancel_state_ = 0;
};

// A program may end a thread at any instruction, as Wine does. This lock is then released.
class Mutex {
 public:
  Mutex();
  Mutex(const Mutex&) = delete;

  void lock();
  bool try_lock();
  void unlock();

 private:
  alignas(8) std::byte native_[48];
};

// Wakes one thread. Unlike a condition variable, it has no lock that a killed thread could keep.
class Wakeup {
 public:
  Wakeup();
  Wakeup(const Wakeup&) = delete;

  void signal();
  // Returns whether it was signalled, during the wait or since the last.
  bool wait_for(std::chrono::nanoseconds time);

 private:
  alignas(8) std::byte native_[32];
};

// It takes none of the program's signals or floating-point settings. Unless joined, it runs on.
class Thread {
 public:
  Thread() = default;
  Thread(const Thread&) = delete;
  ~Thread();

  // `run` must let no exception out.
  Result<void> start(const char* name, std::function<void()> run);
  void join();

 private:
  uintptr_t native_ = 0;
};

bool is_main_thread();

// Polls until `remaining` is 0, or has reached no new low for 2 s. Returns whether it got to 0.
bool wait_for_zero(const std::function<uint64_t()>& remaining);

}  // namespace drawmeter::os
