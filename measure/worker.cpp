#include "measure/worker.h"

namespace drawmeter {

Worker::~Worker() {
  stop();
  while (!os::wait_for_zero([&] { return running_.load(); })) {
  }
  const std::lock_guard lock(mutex_);  // The thread's last step is to release it.
}

Result<void> Worker::start() {
  const std::lock_guard lock(mutex_);
  stopping_ = false;
  if (running_) return {};
  Result<void> started = os::Thread().start("drawmeter", [this] { run(); });
  running_ = static_cast<bool>(started);
  return started;
}

void Worker::stop() {
  stopping_ = true;
  wake();
}

uint64_t Worker::request_round() {
  const uint64_t ticket = ++requested_;
  wake();
  return ticket;
}

bool Worker::keeps_running() {
  const std::lock_guard lock(mutex_);
  return running_ = !stopping_ || served_ < requested_;
}

void Worker::run() {
  while (keeps_running()) {
    const uint64_t ticket = requested_;
    const std::chrono::microseconds pause = job_(ticket > served_);
    served_ = ticket;
    if (!stopping_) wakeup_.wait_for(pause);
  }
}

}  // namespace drawmeter
