// The process's one session, and how it follows the process through fork and exit.
#pragma once

#include "measure/session.h"

namespace drawmeter {

// Made from the environment and `settings` at the first call, and never destroyed: the program may
// use the API from its own static destructors. Null if this process is not to be measured.
Session* process_session(const LayerSettings& settings);

// Each of our libraries has its own copy of this code. The GL library, which is preloaded and so
// can be found, exports a SessionLender, and the others take its session for theirs. It answers
// false to a library of another build, whose `layout` differs.
using SessionLender = bool(const char* layout, Session** session, const LayerSettings& settings);
inline constexpr char session_lender_name[] = "drawmeter_lend_session";
SessionLender lend_session;
// The process_session() of the library that lends it.
Session* own_session(const LayerSettings& settings = {});
// Whether process_session() is the GL library's.
bool session_is_borrowed();

// Arranges for a last drain while the driver of a new device is still whole. Only the main thread
// can have that done before any exit handler runs. Returns whether it has, now or earlier.
bool drain_before_exit_handlers();

}  // namespace drawmeter
