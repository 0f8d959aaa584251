// The lock that is held while a function's static variable is made. The linker puts this in place
// of the C++ runtime's, which stays held for ever if its thread is killed (see unwinding.cpp).
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "base/os/thread.h"

namespace drawmeter::os {

// The compiler gives each variable 8 bytes, and reads the first itself.
struct StaticGuard {
  std::atomic<bool> made;
  std::atomic<pid_t> maker;
};
static_assert(sizeof(StaticGuard) == 8);

}  // namespace drawmeter::os

using drawmeter::os::StaticGuard;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

// Returns whether the caller is to make the variable.
int __wrap___cxa_guard_acquire(StaticGuard* guard) {
  const drawmeter::os::Undisturbed undisturbed;
  const pid_t self = gettid();
  for (; !guard->made; drawmeter::os::let_others_run()) {
    pid_t maker = guard->maker;
    // If it is this thread, it was unwound past the release and has come back.
    // A main thread that has ended counts as alive: a sandbox may forbid the calls that tell.
    const bool is_free =
        maker == 0 || maker == self || (tgkill(getpid(), maker, 0) != 0 && errno == ESRCH);
    if (is_free && guard->maker.compare_exchange_strong(maker, self)) return !guard->made;
  }
  return 0;
}

void __wrap___cxa_guard_release(StaticGuard* guard) { guard->made = true; }
void __wrap___cxa_guard_abort(StaticGuard* guard) { guard->maker = 0; }
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
