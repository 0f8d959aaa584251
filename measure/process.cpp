#include "measure/process.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>

#include "config/message.h"

namespace drawmeter {
namespace {

// An exit goes through three stages. Destructors of the main thread's thread_local objects come
// first, when the driver can still be called. Exit handlers and static destructors follow, the
// program's mixed with those of the driver and other layers. Our library's destructor comes last.
std::atomic<Session*> the_session{nullptr};
std::atomic<bool> early_drain_arranged{false};
std::atomic<bool> borrowed{false};

void begin_exit(StampSource::Driver driver) {
  if (Session* session = the_session) guarded(*session, [&] { session->begin_exit(driver); });
}

struct EarlyDrain {
  ~EarlyDrain() { begin_exit(StampSource::Driver::may_be_called); }
};

[[gnu::destructor]] void finish_session() {
  if (Session* session = the_session) guarded(*session, [&] { session->finish(); });
}

Session* make_session(const LayerSettings& layer_settings) {
  const int former_errno = errno;
  try {
    std::optional<Settings> settings = settings_from_environment(layer_settings);
    if (settings) the_session = new Session(std::move(*settings));
  } catch (const std::exception&) {
    say(out_of_memory_message);
  }
  if (the_session) {
    atexit([] { begin_exit(StampSource::Driver::must_not_be_called); });
    pthread_atfork(nullptr, nullptr, [] { the_session.load()->abandon_after_fork(); });
  }
  errno = former_errno;
  return the_session;
}

std::string session_layout() { return DRAWMETER_VERSION " " + std::to_string(sizeof(Session)); }

Session* borrow_or_make_session(const LayerSettings& settings) {
  auto* lender = reinterpret_cast<SessionLender*>(dlsym(RTLD_DEFAULT, session_lender_name));
  if (!lender) dlerror();
  Session* session = nullptr;
  if (!lender || !lender(session_layout().c_str(), &session, settings)) {
    return own_session(settings);
  }
  borrowed = true;
  the_session = session;
  return session;
}

}  // namespace

Session* process_session(const LayerSettings& settings) {
  static Session* const session = borrow_or_make_session(settings);
  return session;
}

Session* own_session(const LayerSettings& settings) {
  static Session* const session = make_session(settings);
  return session;
}

bool lend_session(const char* layout, Session** session, const LayerSettings& settings) {
  if (layout != session_layout()) return false;
  *session = own_session(settings);
  return true;
}

bool session_is_borrowed() { return borrowed; }

bool drain_before_exit_handlers() {
  // For an exit() on another thread. Handlers run in reverse, so this one comes before all that
  // the driver and the layers have registered by now.
  atexit([] { begin_exit(StampSource::Driver::may_be_called); });
  if (gettid() == getpid()) {
    thread_local const EarlyDrain drain;
    early_drain_arranged = true;
  }
  return early_drain_arranged;
}

}  // namespace drawmeter
