// The kernel's tick, for code that looks at it millions of times a second.
#pragma once

#include <atomic>
#include <cstdint>
#include <ctime>

#include "base/os/process.h"

namespace drawmeter::os {

class CoarseClock {
 public:
  // It changes every 1 to 10 ms.
  [[gnu::always_inline]] static uint64_t tick() {
    timespec now;
    read.load(std::memory_order_relaxed)(CLOCK_MONOTONIC_COARSE, &now);
    return static_cast<uint64_t>(now.tv_sec) << 32 | static_cast<uint64_t>(now.tv_nsec);
  }

  // The C library only calls the kernel's function (see vdso(7)), yet takes half as long again. On
  // a 32-bit system the two may mean different things by a timespec.
  static void bypass_c_library() {
    constexpr const char* library = "linux-vdso.so.1";
    void* kernel = sizeof(long) == 8 && is_loaded(library) ? open_library(library) : nullptr;
    if (void* found = kernel ? find_symbol(kernel, "__vdso_clock_gettime") : nullptr) {
      read = reinterpret_cast<Read>(found);
    }
  }

 private:
  using Read = int (*)(clockid_t, timespec*);

  static inline constinit std::atomic<Read> read{clock_gettime};
};

}  // namespace drawmeter::os
