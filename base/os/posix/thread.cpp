#include "base/os/thread.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cfenv>
#include <csignal>
#include <memory>
#include <thread>

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/text.h"

namespace drawmeter::os {
namespace {

constexpr uint64_t second_ns = 1'000'000'000;

template <class Native, size_t Size>
Native* as(std::byte (&storage)[Size]) {
  static_assert(sizeof(Native) <= Size);
  return reinterpret_cast<Native*>(storage);
}

// EDEADLK: this thread was unwound past its unlock (see unwinding.cpp), and has come back.
bool took(pthread_mutex_t* mutex, int result) {
  if (result == EOWNERDEAD) pthread_mutex_consistent(mutex);
  return result != EBUSY;
}

struct Job {
  const char* name;
  std::function<void()> run;
};

void* run_job(void* argument) {
  const std::unique_ptr<Job> job(static_cast<Job*>(argument));
  pthread_setname_np(pthread_self(), job->name);
  // It inherits the program's traps and precision, which under Direct3D 9 is 24 bits.
  std::fesetenv(FE_DFL_ENV);
  job->run();
  return nullptr;
}

}  // namespace

const char* const monotonic_clock_name = "CLOCK_MONOTONIC";

uint64_t now_ns(Clock clock) {
  constexpr clockid_t ids[] = {CLOCK_MONOTONIC, CLOCK_MONOTONIC_RAW, CLOCK_BOOTTIME,
                               CLOCK_REALTIME};
  timespec now{};
  clock_gettime(ids[static_cast<size_t>(clock)], &now);
  return static_cast<uint64_t>(now.tv_sec) * second_ns + static_cast<uint64_t>(now.tv_nsec);
}

Undisturbed::Undisturbed() : errno_(errno) {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &native_);
}

Undisturbed::~Undisturbed() {
  pthread_setcancelstate(native_, nullptr);
  errno = errno_;
}

Mutex::Mutex() {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
  pthread_mutex_init(as<pthread_mutex_t>(native_), &attributes);
}

void Mutex::lock() {
  took(as<pthread_mutex_t>(native_), pthread_mutex_lock(as<pthread_mutex_t>(native_)));
}

bool Mutex::try_lock() {
  return took(as<pthread_mutex_t>(native_), pthread_mutex_trylock(as<pthread_mutex_t>(native_)));
}

void Mutex::unlock() { pthread_mutex_unlock(as<pthread_mutex_t>(native_)); }

Wakeup::Wakeup() { sem_init(as<sem_t>(native_), 0, 0); }

void Wakeup::signal() {
  int waiting = 0;
  sem_getvalue(as<sem_t>(native_), &waiting);
  if (waiting <= 0) sem_post(as<sem_t>(native_));
}

bool Wakeup::wait_for(std::chrono::nanoseconds time) {
  const uint64_t end = now_ns() + time.count();
  const timespec until{static_cast<time_t>(end / second_ns), static_cast<long>(end % second_ns)};
  return sem_clockwait(as<sem_t>(native_), CLOCK_MONOTONIC, &until) == 0;
}

Thread::~Thread() {
  if (native_) pthread_detach(native_);
}

Result<void> Thread::start(const char* name, std::function<void()> run) {
  auto job = std::make_unique<Job>(Job{name, std::move(run)});
  // The thread inherits this mask, so a closed pipe or a file size limit is only an error to it.
  sigset_t all;
  sigset_t former;
  sigfillset(&all);
  // But a layer below may follow reads of mapped memory by their faults, as gfxreconstruct does.
  sigdelset(&all, SIGSEGV);
  pthread_sigmask(SIG_SETMASK, &all, &former);
  pthread_t thread{};
  const int error = pthread_create(&thread, nullptr, run_job, job.get());
  pthread_sigmask(SIG_SETMASK, &former, nullptr);
  if (error != 0) return system_error(error);
  static_cast<void>(job.release());
  native_ = thread;
  return {};
}

void Thread::join() {
  const Undisturbed undisturbed;
  if (native_) pthread_join(std::exchange(native_, 0), nullptr);
}

ThreadSlot::ThreadSlot(void (*at_end)(void*)) : valid_(pthread_key_create(&key_, at_end) == 0) {}

ThreadSlot::~ThreadSlot() {
  if (valid_) pthread_key_delete(key_);
}

void* ThreadSlot::get() const { return valid_ ? pthread_getspecific(key_) : nullptr; }

bool ThreadSlot::set(void* pointer) const {
  return valid_ && pthread_setspecific(key_, pointer) == 0;
}

CpuClock::CpuClock() { pthread_getcpuclockid(pthread_self(), &native_); }

CpuClock::~CpuClock() = default;

std::optional<uint64_t> CpuClock::read() const {
  timespec used{};
  if (clock_gettime(native_, &used) != 0) return std::nullopt;
  return static_cast<uint64_t>(used.tv_sec) * second_ns + static_cast<uint64_t>(used.tv_nsec);
}

std::optional<uint64_t> time_without_core_ns() {
  // Time on a core, time in the run queue, and time slices.
  const Result<std::string> line = read_file("/proc/thread-self/schedstat", 64);
  if (!line) return std::nullopt;
  const std::string_view rest = std::string_view(*line).substr(line->find(' ') + 1);
  return parse_number<uint64_t>(rest.substr(0, rest.find(' ')));
}

uint32_t thread_id() { return static_cast<uint32_t>(gettid()); }

ThreadName thread_name() {
  ThreadName name{};
  prctl(PR_GET_NAME, name.data());
  return name;
}

std::optional<std::string> name_of_thread(uint32_t id) {
  const auto line =
      read_file("/proc/self/task/" + std::to_string(id) + "/comm", sizeof(ThreadName));
  if (!line || line->empty()) return std::nullopt;
  return line->substr(0, line->size() - 1);
}

bool is_main_thread() { return gettid() == getpid(); }

bool let_others_run() {
  std::this_thread::sleep_for(std::chrono::microseconds(100));
  return true;
}

}  // namespace drawmeter::os
