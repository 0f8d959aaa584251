// The process's one session, and how it follows the process through fork, exec and exit.
#pragma once

#include "base/os/endings.h"
#include "measure/session.h"

namespace drawmeter {

// Made from the environment and `settings` at the first call, and never destroyed: the program may
// use the API from its own static destructors. Null if this process is not to be measured.
// A forked child gets one of its own.
Session* process_session(const LayerSettings& settings = {});

// For guarded(). A failure ends the session, or keeps one from starting, which would lack what was
// lost.
struct WholeProcess {};
inline constexpr WholeProcess whole_process;
void report_failure(WholeProcess, const std::exception& error);

// Work has been submitted on a device or context of `session`. Says so, once, if a fork has brought
// that from another process.
void tell_if_inherited(const Session& session);

// For stamps that only the program's threads can read. `drain` may be called in a signal handler.
void drain_before_sudden_end(void (*drain)(os::SuddenEnd));

}  // namespace drawmeter
