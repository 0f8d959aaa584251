// The scene `unwinding`, for either API: a second thread leaves a call by unwinding. The main
// thread draws a frame before that, and three frames after it. Two words say how and where.
//
//   throw, exit, cancel, signal  The call is invalid, and the debug callback throws, calls
//                                pthread_exit, is cancelled, or gets a signal whose handler exits.
//   cancel-pending               The calls are valid, but the thread was cancelled before them.
//   kill                         It loops in valid calls until such a signal finds it in our code,
//                                which is how Wine ends a thread. Several threads do so in turn.
#pragma once

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/time.h>
#include <ucontext.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>

namespace scenes::unwinding {

// The vertices of a draw tell who drew it, and when.
enum Vertices { before = 21, interrupted = 3, after_catch = 33, after = 42 };
inline constexpr int draws = 3, frames_after = 3, kills = 3;

using HasWord = bool (*)(const std::string&);
inline HasWord has_word;

// What the debug callback does.
inline void leave_the_call() {
  if (has_word("exit")) pthread_exit(nullptr);
  // By its name, the compiler would take it that raise() cannot unwind.
  int (*const volatile send)(int) = raise;
  if (has_word("signal")) send(SIGQUIT);
  if (has_word("cancel")) pthread_cancel(pthread_self());
  pthread_testcancel();
  throw std::runtime_error("the program's own exception");
}

inline void* interrupted_at(void* context) {
  const mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  return reinterpret_cast<void*>(registers.gregs[REG_RIP]);
#elif defined(__i386__)
  return reinterpret_cast<void*>(registers.gregs[REG_EIP]);
#else
  return reinterpret_cast<void*>(registers.pc);
#endif
}

// Neither a driver nor malloc outlives a thread that ends in its midst, with or without us.
inline void exit_if_in_drawmeter(int, siginfo_t*, void* context) {
  dl_find_object object;
  if (_dl_find_object(interrupted_at(context), &object) != 0) return;
  const char* name = std::strrchr(object.dlfo_link_map->l_name, '/');
  if (name && std::strstr(name, "drawmeter")) pthread_exit(nullptr);
}

// Only a thread that is to be killed takes the timer's signal.
inline void mask_timer(int how) {
  sigset_t timer;
  sigemptyset(&timer);
  sigaddset(&timer, SIGALRM);
  pthread_sigmask(how, &timer, nullptr);
}

inline void set_timer(suseconds_t period_us) {
  const itimerval timer{{0, period_us}, {0, period_us}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

// A Shared is made once, and has `frame(vertices)`. Each second thread has a Worker, which is made
// from it and outlives the thread, with:
//   enter()          on that thread, before all else
//   invalid_call()
//   valid_calls()    which reach no cancellation point of the driver's
//   wait()           for the work of those
//   frame(vertices)
template <class Worker>
void work(Worker& worker) {
  struct Cleanup {
    ~Cleanup() { std::puts("cleaned up"); }
  } const cleanup;
  worker.enter();
  if (has_word("kill")) {
    set_timer(97);
    mask_timer(SIG_UNBLOCK);
    for (;; worker.wait()) worker.valid_calls();
  } else if (has_word("cancel-pending")) {
    pthread_cancel(pthread_self());
    for (int i = 0; i < 10; ++i) worker.valid_calls();
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, nullptr);
    std::puts("reached its own cancellation point");
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, nullptr);
    pthread_testcancel();
  } else {
    try {
      worker.invalid_call();
    } catch (const std::runtime_error& error) {
      std::printf("caught %s\n", error.what());
      worker.frame(after_catch);
    }
  }
}

template <class Worker>
void run_thread(Worker& worker) {
  const auto start = [](void* argument) -> void* {
    work(*static_cast<Worker*>(argument));
    return argument;
  };
  pthread_t thread{};
  void* result = nullptr;
  pthread_create(&thread, nullptr, start, &worker);
  pthread_join(thread, &result);
  set_timer(0);
  std::puts(result == PTHREAD_CANCELED ? "cancelled" : (result ? "returned" : "exited"));
}

template <class Shared, class Worker>
void run(HasWord words) {
  has_word = words;
  mask_timer(SIG_BLOCK);
  struct sigaction action {};
  action.sa_sigaction = exit_if_in_drawmeter;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGALRM, &action, nullptr);
  std::signal(SIGQUIT, [](int) { pthread_exit(nullptr); });  // NOLINT(bugprone-signal-handler)

  Shared shared;
  shared.frame(before);
  for (int i = has_word("kill") ? kills : 1; i > 0; --i) {
    Worker worker(shared);
    run_thread(worker);
  }
  for (int i = 0; i < frames_after; ++i) shared.frame(after);
  std::puts("survived");
  std::fflush(stdout);
}

}  // namespace scenes::unwinding
