// What the generated hooks tell the call log.
#pragma once

#include "base/os/posix/coarse_clock.h"
#include "layer/gl/hooks.h"

namespace drawmeter::gl {

// Null unless the call that is beginning is the program's, with a measured context current.
// Every flush, wait and swap comes by here, so work on an inherited context is noticed.
inline CallLog* call_log() {
  if (this_thread.in_hook) return nullptr;
  Context* context = this_thread.context;
  if (!context && this_thread.inherited) tell_if_inherited(*this_thread.inherited);
  return context ? &context->session.calls() : nullptr;
}

inline uint64_t events_so_far() {
  return this_thread.context ? this_thread.context->open_events() : 0;
}

using TimedUpload = drawmeter::TimedUpload<os::CoarseClock>;
using UntimedUpload = drawmeter::UntimedUpload<os::CoarseClock>;

// The short way for most uploads of a loop. The last one that went through `FullHook`, with no
// event since, has written any probe that was due.
template <auto FullHook, class... Arguments>
[[gnu::always_inline]] inline void upload(const char* function, uint64_t bytes,
                                          Arguments... arguments) {
  const Context* context = this_thread.context;
  if (!context || this_thread.in_hook ||
      !UntimedUpload::may_begin(this_thread.calls, function, bytes, context->open_events())) {
    return FullHook(arguments...);
  }
  const UntimedUpload untimed(this_thread.calls);
  context->stamper.watch.is_alert() ? FullHook(arguments...) : pass_on(arguments...);
}

inline uint64_t byte_count(int64_t size) { return size > 0 ? static_cast<uint64_t>(size) : 0; }

// Without the padding of rows. 0 for a format or type that we do not know.
uint64_t pixel_bytes(GLenum format, GLenum type, GLsizei width, GLsizei height = 1,
                     GLsizei depth = 1);

// Times the draw or dispatch that is about to be passed on, if its shaders have never been used.
[[gnu::always_inline]] inline void time_first_use(TimedCall& timed, Context& context,
                                                  bool dispatches) {
  CallLog& log = context.session.calls();
  if (!log.is_on() || !context.lists.allows_stamp()) return;
  const ShaderSet& shaders = dispatches ? context.bindings.compute() : context.bindings.graphics();
  if (!shaders.take_first_use()) [[likely]] {
    return;
  }
  timed.begin(log, first_use_call, CallKind::compile);
  if (ApiCall* line = timed.line()) line->add_shaders(shaders.hashes);
}

// `object` is a shader or a program.
inline void name_compile(const TimedCall& timed, const Context& context, GLuint object) {
  if (ApiCall* line = timed.line()) line->add_shaders(context.programs.hashes_of(object));
}

}  // namespace drawmeter::gl
