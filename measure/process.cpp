#include "measure/process.h"

#include <cstdlib>

#include "base/os/process.h"

namespace drawmeter {
namespace {

// An exit goes through three stages. Destructors of the main thread's thread_local objects come
// first, when the driver can still be called. Exit handlers and static destructors follow, the
// program's mixed with those of the driver and other layers. Our library's destructor comes last.
std::atomic<Session*> the_session{nullptr};
std::atomic<bool> early_drain_arranged{false};
std::atomic<bool> early_drain_wanted{false};

void begin_exit(StampSource::Driver driver) {
  if (Session* session = the_session) guarded(*session, [&] { session->begin_exit(driver); });
}

struct EarlyDrain {
  ~EarlyDrain() {
    if (early_drain_wanted) begin_exit(StampSource::Driver::may_be_called);
  }
};

[[gnu::destructor]] void finish_session() {
  if (Session* session = the_session) guarded(*session, [&] { session->finish(); });
}

Session* make_session(const LayerSettings& layer_settings) {
  const os::Undisturbed undisturbed;
  guarded(nullptr, [&] {
    std::optional<Settings> settings = settings_from_environment(layer_settings);
    if (settings) the_session = new Session(std::move(*settings));
  });
  if (the_session) {
    atexit([] { begin_exit(StampSource::Driver::must_not_be_called); });
    os::on_fork(nullptr, nullptr, [] { the_session.load()->abandon_after_fork(); });
  }
  return the_session;
}

}  // namespace

Session* process_session(const LayerSettings& settings) {
  static Session* const session = make_session(settings);
  return session;
}

void arrange_early_drain() {
  if (!os::is_main_thread()) return;
  thread_local const EarlyDrain drain;
  early_drain_arranged = true;
}

bool drain_before_exit_handlers() {
  // For an exit() on another thread. Handlers run in reverse, so this one comes before all that
  // the driver and the layers have registered by now.
  atexit([] { begin_exit(StampSource::Driver::may_be_called); });
  early_drain_wanted = true;
  arrange_early_drain();
  return early_drain_arranged;
}

}  // namespace drawmeter
