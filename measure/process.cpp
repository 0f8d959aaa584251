#include "measure/process.h"

#include "base/os/process.h"
#include "base/os/shared_memory.h"
#include "measure/model/shared_tallies.h"

namespace drawmeter {
namespace {

std::atomic<Session*> the_session{nullptr};
std::atomic<bool> session_is_decided{false};
std::atomic<void (*)(os::SuddenEnd)> drain_on_this_thread{nullptr};
std::atomic<const Session*> parents_session{nullptr};

os::Mutex& deciding_mutex() {
  static os::Mutex mutex;
  return mutex;
}

void begin_exit(StampSource::Driver driver) {
  if (Session* session = the_session) guarded(*session, [&] { session->begin_exit(driver); });
}

void finish_session() {
  if (Session* session = the_session) guarded(*session, [&] { session->finish(); });
}

void abandon_session() {
  if (Session* session = the_session) guarded(*session, [&] { session->abandon_at_exit(); });
}

// A child of vfork or clone has the session of its parent, and runs no fork handler.
Session* own_session() {
  Session* session = the_session;
  return session && session->settings().program.pid == os::process_id() ? session : nullptr;
}

void before_sudden_end(os::SuddenEnd end) {
  Session* session = own_session();
  if (!session) return;
  const auto drain = drain_on_this_thread.load();
  if (drain && !session->is_exiting()) drain(end);
  session->hold();
}

void after_failed_exec() {
  if (Session* session = own_session()) session->resume();
}

// The child has the session's locks but not its thread. It gets a new one when it needs one.
void start_afresh_in_child() {
  new (&deciding_mutex()) os::Mutex;
  session_is_decided = false;
  if (Session* session = the_session.exchange(nullptr)) {
    session->abandon();
    parents_session = session;
  }
}

void follow_process() {
  os::on_exit({[] { begin_exit(StampSource::Driver::may_be_called); },
               [] { begin_exit(StampSource::Driver::must_not_be_called); }, finish_session,
               abandon_session});
  const auto in_parent = [] {
    if (Session* session = the_session) session->note_fork();
  };
  os::on_fork(nullptr, in_parent, start_afresh_in_child);
  os::on_sudden_end(before_sudden_end, after_failed_exec);
}

// Null outside a run.
Tally* take_shared_tally(const Program& program) {
  auto* shared = static_cast<SharedTallies*>(
      os::open_shared_memory(os::get_env(shared_tallies_variable), sizeof(SharedTallies)));
  const uint64_t number = shared ? shared->taken++ : UINT64_MAX;
  if (!shared || number >= shared->tallies.size()) return nullptr;
  RunList::inherited().note(RunNote::Kind::tally, program.name, number);
  return &shared->tallies[number];
}

void tell_of_other_name(const Settings& settings) {
  const RunList list = RunList::inherited();
  list.note(RunNote::Kind::other_name, settings.program.name);
  if (list.is_open() || settings.options.quiet) return;
  log_line("'" + settings.program.name + "' is not measured, because of process=",
           settings.options.process);
}

void make_session(const LayerSettings& layer_settings) {
  std::optional<Settings> settings = settings_from_environment(layer_settings, tell_of_other_name);
  if (!settings) return;
  // Only a run's list could keep one worker from replacing the capture of another.
  settings->shares_file =
      parents_session && !settings->file_has_pid && !RunList::inherited().is_open();
  Tally* tally = take_shared_tally(settings->program);
  the_session = new Session(std::move(*settings), tally);
}

}  // namespace

Session* process_session(const LayerSettings& settings) {
  if (session_is_decided) return the_session;
  const os::Undisturbed undisturbed;
  [[maybe_unused]] static const bool is_followed = (follow_process(), true);
  const std::lock_guard lock(deciding_mutex());
  if (session_is_decided) return the_session;
  const Session* parents = parents_session;
  guarded(whole_process,
          [&] { make_session(parents ? parents->settings().layer_settings : settings); });
  session_is_decided = true;
  return the_session;
}

void report_failure(WholeProcess, const std::exception& error) {
  session_is_decided = true;
  if (Session* session = the_session) {
    report_failure(session->frames(), error);
  } else {
    log_failure(error);
  }
}

void tell_if_inherited(const Session& session) {
  static std::atomic<bool> has_told{false};
  if (!parents_session || &session == the_session || has_told.exchange(true)) return;
  const os::Undisturbed undisturbed;
  guarded(whole_process, [&] {
    const std::string message = "a forked child of '" + session.settings().program.name +
                                "' uses its parent's device or context, and that work is not "
                                "measured; have the child make its own, or the program not fork";
    log_line(message);
    RunList::inherited().note(RunNote::Kind::obstacle, message);
  });
}

void drain_before_sudden_end(void (*drain)(os::SuddenEnd)) { drain_on_this_thread = drain; }

}  // namespace drawmeter
