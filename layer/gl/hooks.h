// The hooks that are written by hand. `next` is what the program would have called without us.
#pragma once

#include "base/handle_map.h"
#include "layer/gl/call.h"

namespace drawmeter::gl {

Proc get_proc_address(Function<Proc(const char*)> next, const char* name);

template <class Next, class... Arguments>
auto pass_on(Next next, Arguments... arguments) {
  const Call call;
  return next(arguments...);
}

// Passes on a call that flushes, and then tells the context.
template <class Next>
auto pass_on_flush(const Call& call, FrameClock::Signal signal, uint64_t window, const Next& next) {
  const auto flushed = [&] {
    call.tell_context([&](Context& context) { context.flushed(signal, window); });
  };
  if constexpr (std::is_void_v<decltype(next())>) {
    next();
    flushed();
  } else {
    const auto result = next();
    flushed();
    return result;
  }
}

template <class Next, class... Arguments>
auto flush(Next next, Arguments... arguments) {
  const Call call;
  call.tell_context([](Context& context) { context.end_batch(); });
  return pass_on_flush(call, FrameClock::Signal::submit, FrameLog::no_window,
                       [&] { return next(arguments...); });
}

// GLX may swap a window with no context current.
void swapped_without_context(uint64_t window);

template <class Next, class Surface, class... Arguments>
auto swap_buffers(Next next, Handle display, Surface surface, Arguments... arguments) {
  const Call call;
  if (call.is_outermost() && !call.anywhere()) swapped_without_context(key_of(surface));
  call.tell_context([&](Context& context) { context.end_frame(key_of(surface)); });
  return pass_on_flush(call, FrameClock::Signal::present, key_of(surface),
                       [&] { return next(display, surface, arguments...); });
}

namespace glx {

Handle create_context(Function<Handle(Handle, Handle, Handle, int)> next, Handle display,
                      Handle visual, Handle share, int direct);
Handle create_new_context(Function<Handle(Handle, Handle, int, Handle, int)> next, Handle display,
                          Handle config, int type, Handle share, int direct);
Handle create_context_attribs(Function<Handle(Handle, Handle, Handle, int, const int*)> next,
                              Handle display, Handle config, Handle share, int direct,
                              const int* attributes);
void destroy_context(Function<void(Handle, Handle)> next, Handle display, Handle context);
int make_current(Function<int(Handle, Xid, Handle)> next, Handle display, Xid drawable,
                 Handle context);
int make_context_current(Function<int(Handle, Xid, Xid, Handle)> next, Handle display, Xid draw,
                         Xid read, Handle context);
Xid create_pbuffer(Function<Xid(Handle, Handle, const int*)> next, Handle display, Handle config,
                   const int* attributes);
Xid create_pixmap(Function<Xid(Handle, Handle, Xid, const int*)> next, Handle display,
                  Handle config, Xid pixmap, const int* attributes);
Xid create_glx_pixmap(Function<Xid(Handle, Handle, Xid)> next, Handle display, Handle visual,
                      Xid pixmap);
void destroy_drawable(Function<void(Handle, Xid)> next, Handle display, Xid drawable);
int swap_interval(Function<int(int)> next, int interval);
void swap_interval_of(Function<void(Handle, Xid, int)> next, Handle display, Xid drawable,
                      int interval);

}  // namespace glx

namespace egl {

Handle create_context(Function<Handle(Handle, Handle, Handle, const int*)> next, Handle display,
                      Handle config, Handle share, const int* attributes);
unsigned destroy_context(Function<unsigned(Handle, Handle)> next, Handle display, Handle context);
unsigned make_current(Function<unsigned(Handle, Handle, Handle, Handle)> next, Handle display,
                      Handle draw, Handle read, Handle context);
unsigned release_thread(Function<unsigned()> next);
unsigned terminate(Function<unsigned(Handle)> next, Handle display);
Handle create_window_surface(Function<Handle(Handle, Handle, Handle, Handle)> next, Handle display,
                             Handle config, Handle window, Handle attributes);
unsigned destroy_surface(Function<unsigned(Handle, Handle)> next, Handle display, Handle surface);
unsigned swap_interval(Function<unsigned(Handle, int)> next, Handle display, int interval);
void destroy_gbm_device(Function<void(Handle)> next, Handle device);

}  // namespace egl
}  // namespace drawmeter::gl
