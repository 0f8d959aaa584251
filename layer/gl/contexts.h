// The process's contexts: made, moved between threads, destroyed, or left at exit.
//
// Each function is for a hook of GLX or EGL, and does nothing unless `call` is the outermost.
#pragma once

#include <functional>

#include "layer/gl/call.h"
#include "layer/gl/window_system.h"

namespace drawmeter::gl {

// Null if GL is not to be measured.
Session* gl_session();

// Runs `step` with the session, if the call is the program's and GL is measured.
template <class Step>
void with_session(const Call& call, Step&& step) {
  Session* session = call.is_outermost() ? gl_session() : nullptr;
  const os::Undisturbed undisturbed;
  if (session) guarded(*session, [&] { step(*session); });
}

void note_created(const Call& call, const WindowSystem& system, Handle display, Handle context,
                  Handle share);
// `make_current` passes the program's call on, and returns whether it succeeded.
void switch_context(const Call& call, const WindowSystem& system, const Binding& binding,
                    const std::function<bool()>& make_current);
// By reference, since a copy of it would need the heap, and there may be none.
template <class MakeCurrent>
void switch_context(const Call& call, const WindowSystem& system, const Binding& binding,
                    const MakeCurrent& make_current) {
  switch_context(call, system, binding, std::function<bool()>(std::cref(make_current)));
}
// Before the call. With no `context`, all those of the display.
void note_destroyed(const Call& call, const WindowSystem& system, Handle display, Handle context);
// Before something goes that the system's contexts may depend on.
void drain_contexts(const Call& call, const WindowSystem& system);

}  // namespace drawmeter::gl
