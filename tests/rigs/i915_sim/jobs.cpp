// The queue of submitted batches. They run in order: inside execbuffer by default, or on a
// thread of their own when I915_SIM_LATENCY_US is set.
#include <fcntl.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <deque>

#include "kernel.h"
#include "knobs.h"

namespace i915_sim {
namespace {

struct Queue {
  struct Entry {
    Job job;
    int64_t due_ns;
    std::vector<int> sync_files;
  };
  std::deque<Entry> pending;
  JobNumber finished = 0;
  bool has_thread = false;
  std::condition_variable_any changed;
};

Queue& queue() {
  static auto* instance = new Queue;
  return *instance;
}

void execute(const Job& job) { execute_batch(*LockedGpu(), *job.context, job.memory, job.start); }

void retire_oldest() {
  for (const int fd : queue().pending.front().sync_files) {
    eventfd_write(fd, 1);
    close(fd);
  }
  queue().pending.pop_front();
  queue().finished++;
  wake_waiters();
}

void run_jobs() {
  std::unique_lock lock(kernel_mutex());
  for (;;) {
    wait_until(INT64_MAX, [] { return !queue().pending.empty(); });
    const Queue::Entry& oldest = queue().pending.front();
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::nanoseconds(oldest.due_ns - monotonic_ns()));
    execute(oldest.job);
    lock.lock();
    retire_oldest();
  }
}

}  // namespace

std::thread start_thread(std::function<void()> body) {
  sigset_t all, previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  std::thread thread(std::move(body));
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  return thread;
}

JobNumber submit_job(Job job) {
  const int64_t latency_ns = knobs().latency_us * 1000;
  queue().pending.push_back({std::move(job), monotonic_ns() + latency_ns, {}});
  if (latency_ns == 0) {
    execute(queue().pending.front().job);
    retire_oldest();
  } else if (!queue().has_thread) {
    start_thread(run_jobs).detach();
    queue().has_thread = true;
  }
  wake_waiters();
  return last_job();
}

JobNumber last_job() { return queue().finished + queue().pending.size(); }

bool is_finished(JobNumber job) { return job <= queue().finished; }

int make_sync_file(JobNumber job) {
  const int fd = eventfd(is_finished(job), EFD_CLOEXEC);
  if (fd < 0) return -errno;
  if (!is_finished(job))
    queue().pending[job - queue().finished - 1].sync_files.push_back(fcntl(fd, F_DUPFD_CLOEXEC, 0));
  return fd;
}

void wake_waiters() { queue().changed.notify_all(); }

bool wait_until(int64_t deadline_ns, const std::function<bool()>& condition) {
  while (!condition()) {
    const int64_t now = monotonic_ns();
    if (now >= deadline_ns) return false;
    const int64_t nap = std::min<int64_t>(deadline_ns - now, 1'000'000'000);
    queue().changed.wait_for(kernel_mutex(), std::chrono::nanoseconds(nap));
  }
  return true;
}

}  // namespace i915_sim
