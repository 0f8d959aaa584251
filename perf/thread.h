// A thread of ours in someone else's process.
#pragma once

#include <pthread.h>

#include <cfenv>
#include <csignal>

namespace drawmeter::perf {

// Runs `owner.*run`, which must let no exception out, under `Owner::thread_name`. Returns errno, or
// 0.
template <auto run, class Owner>
int start_thread(pthread_t& thread, Owner& owner) {
  // The thread inherits this mask. So it takes none of the program's signals, and a closed pipe or
  // a file size limit is only an error to it.
  sigset_t all;
  sigset_t former;
  sigfillset(&all);
  // But a layer below may follow reads of mapped memory by their faults, as gfxreconstruct does.
  sigdelset(&all, SIGSEGV);
  pthread_sigmask(SIG_SETMASK, &all, &former);
  const auto entry = [](void* started) -> void* {
    pthread_setname_np(pthread_self(), Owner::thread_name);
    // It inherits the program's traps and precision too, which under Direct3D 9 is 24 bits.
    std::fesetenv(FE_DFL_ENV);
    (static_cast<Owner*>(started)->*run)();
    return nullptr;
  };
  const int error = pthread_create(&thread, nullptr, entry, &owner);
  pthread_sigmask(SIG_SETMASK, &former, nullptr);
  return error;
}

}  // namespace drawmeter::perf
