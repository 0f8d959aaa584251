#include "measure/process.h"

#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace drawmeter {
namespace {

// An exit goes through three stages. Destructors of the main thread's thread_local objects come
// first, when the driver can still be called. Exit handlers and static destructors follow, the
// program's mixed with those of the driver and other layers. Our library's destructor comes last.
std::atomic<Session*> the_session{nullptr};
std::atomic<bool> early_drain_arranged{false};

void begin_exit(StampSource::Driver driver) {
  if (Session* session = the_session) guarded(*session, [&] { session->begin_exit(driver); });
}

struct EarlyDrain {
  ~EarlyDrain() { begin_exit(StampSource::Driver::may_be_called); }
};

[[gnu::destructor]] void finish_session() {
  if (Session* session = the_session) guarded(*session, [&] { session->finish(); });
}

Session* make_session() {
  const int former_errno = errno;
  if (std::optional<Settings> settings = settings_from_environment()) {
    the_session = new Session(std::move(*settings));
    atexit([] { begin_exit(StampSource::Driver::must_not_be_called); });
    pthread_atfork(nullptr, nullptr, [] { the_session.load()->abandon_after_fork(); });
  }
  errno = former_errno;
  return the_session;
}

}  // namespace

Session* process_session() {
  static Session* const session = make_session();
  return session;
}

bool drain_before_exit_handlers() {
  if (gettid() == getpid()) {
    thread_local const EarlyDrain drain;
    early_drain_arranged = true;
  }
  return early_drain_arranged;
}

}  // namespace drawmeter
