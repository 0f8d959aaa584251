// GLX, and the little of Xlib that it takes.
#include <set>

#include "base/os/thread.h"
#include "layer/gl/contexts.h"
#include "layer/gl/hooks.h"
#include "layer/gl/lookup.h"

namespace drawmeter::gl::glx {
namespace {

constexpr int glx_width = 0x801d, glx_height = 0x801e, glx_renderer_device_id = 0x8184,
              glx_screen = 0x800c, glx_fbconfig_id = 0x8013, glx_pbuffer_height = 0x8040,
              glx_pbuffer_width = 0x8041;

class Glx final : public WindowSystem {
 public:
  // `sibling` is any function of the program's libGL or libGLX.
  template <class Sibling>
  static Glx& beside(Sibling* sibling) {
    return from(reinterpret_cast<Proc>(sibling));
  }

  Proc lookup(const char* name) const override { return get_proc_address_(name); }

  Binding current() const override {
    return {current_display_(), current_context_(), current_draw_(), current_read_()};
  }

  // GLX names no node, but two Intel GPUs in one machine are of different models.
  void identify(perf::GpuIdentity& gpu) const override {
    if (gpu.vendor_id != perf::intel_vendor) return;
    const auto query = reinterpret_cast<Function<int(int, unsigned*)>>(
        get_proc_address_("glXQueryCurrentRendererIntegerMESA"));
    unsigned id = 0;
    if (query && query(glx_renderer_device_id, &id) && id <= 0xffff) gpu.device_id = id;
  }

  Size size_of(const Binding& binding) const override {
    unsigned width = 0;
    unsigned height = 0;
    query_drawable_(binding.display, binding.draw, glx_width, &width);
    query_drawable_(binding.display, binding.draw, glx_height, &height);
    return {static_cast<GLsizei>(width), static_cast<GLsizei>(height)};
  }

  // Any X window can be drawn to. One with a single buffer is never swapped.
  bool is_unannounced_window(const Binding& binding, const Functions& gl) const override {
    const std::lock_guard lock(mutex_);
    return binding.draw != 0 && !offscreen_.contains(binding.draw) &&
           get_integer(gl, GL_DOUBLEBUFFER);
  }

  void borrow(Handle display, Handle context, const std::function<void()>& job) const override {
    const Binding former = current();
    Xid pbuffer = 0;
    // Only from GL 3.0 can a context be current with no drawable (GLX_ARB_create_context).
    if (try_make_current({display, context}) ||
        ((pbuffer = make_pbuffer(display, context)) &&
         try_make_current({display, context, pbuffer, pbuffer}))) {
      job();
      restore(former, display);
    }
    if (pbuffer) without_errors(display, [&] { destroy_pbuffer_(display, pbuffer); });
  }

  // Closing a display destroys its contexts. Xlib tells the latest extension first, so we hear of
  // it before GLX does.
  void watch(Handle display) {
    const std::lock_guard lock(mutex_);
    if (!watched_.insert(display).second) return;
    if (const int* codes = add_extension_(display)) set_close_display_(display, *codes, closing);
  }

  // A window's swap interval is 1 until the program sets it.
  void note_bound(Session& session, Xid drawable) const {
    const std::lock_guard lock(mutex_);
    if (drawable == 0 || offscreen_.contains(drawable)) return;
    session.frames().set_vsync(drawable, true, /*is_default=*/true);
  }

  void set_offscreen(Xid drawable, bool offscreen) {
    const std::lock_guard lock(mutex_);
    if (offscreen) {
      offscreen_.insert(drawable);
    } else {
      offscreen_.erase(drawable);
    }
  }

 private:
  using ErrorHandler = Function<int(Handle display, Handle event)>;
  using CloseHandler = Function<int(Handle display, Handle codes)>;

  static Glx& from(Proc sibling) {
    alignas(Glx) static std::byte storage[sizeof(Glx)];
    static Glx& glx = *new (storage) Glx(sibling);
    return glx;
  }

  explicit Glx(Proc sibling) {
    find_beside(sibling, "glXGetProcAddressARB", get_proc_address_);
    find_beside(sibling, "glXChooseFBConfig", choose_config_);
    find_beside(sibling, "glXCreatePbuffer", create_pbuffer_);
    find_beside(sibling, "glXDestroyPbuffer", destroy_pbuffer_);
    find_beside(sibling, "glXGetCurrentContext", current_context_);
    find_beside(sibling, "glXGetCurrentDisplay", current_display_);
    find_beside(sibling, "glXGetCurrentDrawable", current_draw_);
    find_beside(sibling, "glXGetCurrentReadDrawable", current_read_);
    find_beside(sibling, "glXMakeContextCurrent", make_current_);
    find_beside(sibling, "glXQueryContext", query_context_);
    find_beside(sibling, "glXQueryDrawable", query_drawable_);
    find_beside(sibling, "XAddExtension", add_extension_);
    find_beside(sibling, "XESetCloseDisplay", set_close_display_);
    find_beside(sibling, "XFree", free_);
    find_beside(sibling, "XSetErrorHandler", set_error_handler_);
    find_beside(sibling, "XSync", sync_);
  }

  static int closing(Handle display, Handle) {
    const Call call;
    Glx& glx = from(nullptr);
    note_destroyed(call, glx, display, nullptr);
    if (glx.current_display_() == display) switch_context(call, glx, {}, [] { return true; });
    const std::lock_guard lock(glx.mutex_);
    glx.watched_.erase(display);
    return 0;
  }

  // Xlib ends the program at an error, or tells its handler. The handler is one for all threads.
  template <class Step>
  void without_errors(Handle display, Step&& step) const {
    static constinit thread_local bool is_ours = false;
    static std::atomic<ErrorHandler> programs_handler;
    sync_(display, 0);
    const std::lock_guard lock(handler_mutex_);
    is_ours = true;
    programs_handler = set_error_handler_([](Handle where, Handle event) {
      const ErrorHandler handler = programs_handler;
      return is_ours || !handler ? 0 : handler(where, event);
    });
    step();
    sync_(display, 0);
    set_error_handler_(programs_handler);
    is_ours = false;
  }

  bool try_make_current(const Binding& to) const {
    bool done = false;
    without_errors(to.display,
                   [&] { done = make_current_(to.display, to.draw, to.read, to.context); });
    return done;
  }

  // 0 if the context's configuration has none.
  Xid make_pbuffer(Handle display, Handle context) const {
    Xid pbuffer = 0;
    without_errors(display, [&] {
      int wanted[] = {glx_fbconfig_id, 0, 0};
      int screen = 0;
      int count = 0;
      query_context_(display, context, glx_fbconfig_id, &wanted[1]);
      query_context_(display, context, glx_screen, &screen);
      Handle* configs = choose_config_(display, screen, wanted, &count);
      const int size[] = {glx_pbuffer_width, 1, glx_pbuffer_height, 1, 0};
      if (configs && count > 0) pbuffer = create_pbuffer_(display, configs[0], size);
      if (configs) free_(configs);
    });
    return pbuffer;
  }

  void restore(const Binding& former, Handle borrowed_from) const {
    if (!former.context) {
      try_make_current({borrowed_from});
    } else if (!try_make_current(former)) {
      // The program had destroyed the window already.
      try_make_current({former.display, former.context});
    }
  }

  Function<Proc(const char*)> get_proc_address_;
  Function<Handle*(Handle, int, const int*, int*)> choose_config_;
  Function<Xid(Handle, Handle, const int*)> create_pbuffer_;
  Function<void(Handle, Xid)> destroy_pbuffer_;
  Function<Handle()> current_context_;
  Function<Handle()> current_display_;
  Function<Xid()> current_draw_;
  Function<Xid()> current_read_;
  Function<int(Handle, Xid, Xid, Handle)> make_current_;
  Function<int(Handle, Handle, int, int*)> query_context_;
  Function<void(Handle, Xid, int, unsigned*)> query_drawable_;
  Function<const int*(Handle)> add_extension_;  // The extension's number comes first in its codes.
  Function<CloseHandler(Handle, int, CloseHandler)> set_close_display_;
  Function<int(void*)> free_;
  Function<ErrorHandler(ErrorHandler)> set_error_handler_;
  Function<int(Handle, int)> sync_;

  mutable os::Mutex handler_mutex_;
  mutable os::Mutex mutex_;
  std::set<Handle> watched_;
  std::set<Xid> offscreen_;
};

Handle created(const Call& call, Glx& glx, Handle display, Handle context, Handle share) {
  note_created(call, glx, display, context, share);
  with_session(call, [&](Session&) {
    if (context) glx.watch(display);
  });
  return context;
}

Xid set_offscreen(const Call& call, Glx& glx, Xid drawable, bool offscreen) {
  with_session(call, [&](Session&) { glx.set_offscreen(drawable, offscreen); });
  return drawable;
}

void note_bound(const Call& call, const Glx& glx, Xid drawable) {
  with_session(call, [&](Session& session) { glx.note_bound(session, drawable); });
}

}  // namespace

Handle create_context(Function<Handle(Handle, Handle, Handle, int)> next, Handle display,
                      Handle visual, Handle share, int direct) {
  const Call call;
  return created(call, Glx::beside(next), display, next(display, visual, share, direct), share);
}

Handle create_new_context(Function<Handle(Handle, Handle, int, Handle, int)> next, Handle display,
                          Handle config, int type, Handle share, int direct) {
  const Call call;
  Handle context = next(display, config, type, share, direct);
  return created(call, Glx::beside(next), display, context, share);
}

Handle create_context_attribs(Function<Handle(Handle, Handle, Handle, int, const int*)> next,
                              Handle display, Handle config, Handle share, int direct,
                              const int* attributes) {
  const Call call;
  Handle context = next(display, config, share, direct, attributes);
  return created(call, Glx::beside(next), display, context, share);
}

void destroy_context(Function<void(Handle, Handle)> next, Handle display, Handle context) {
  const Call call;
  if (context) note_destroyed(call, Glx::beside(next), display, context);
  next(display, context);
}

int make_current(Function<int(Handle, Xid, Handle)> next, Handle display, Xid drawable,
                 Handle context) {
  const Call call;
  int result = 0;
  switch_context(call, Glx::beside(next), {display, context, drawable, drawable},
                 [&] { return (result = next(display, drawable, context)) != 0; });
  note_bound(call, Glx::beside(next), drawable);
  return result;
}

int make_context_current(Function<int(Handle, Xid, Xid, Handle)> next, Handle display, Xid draw,
                         Xid read, Handle context) {
  const Call call;
  int result = 0;
  switch_context(call, Glx::beside(next), {display, context, draw, read},
                 [&] { return (result = next(display, draw, read, context)) != 0; });
  note_bound(call, Glx::beside(next), draw);
  return result;
}

Xid create_pbuffer(Function<Xid(Handle, Handle, const int*)> next, Handle display, Handle config,
                   const int* attributes) {
  const Call call;
  return set_offscreen(call, Glx::beside(next), next(display, config, attributes), true);
}

Xid create_pixmap(Function<Xid(Handle, Handle, Xid, const int*)> next, Handle display,
                  Handle config, Xid pixmap, const int* attributes) {
  const Call call;
  return set_offscreen(call, Glx::beside(next), next(display, config, pixmap, attributes), true);
}

Xid create_glx_pixmap(Function<Xid(Handle, Handle, Xid)> next, Handle display, Handle visual,
                      Xid pixmap) {
  const Call call;
  return set_offscreen(call, Glx::beside(next), next(display, visual, pixmap), true);
}

void destroy_drawable(Function<void(Handle, Xid)> next, Handle display, Xid drawable) {
  const Call call;
  set_offscreen(call, Glx::beside(next), drawable, false);
  next(display, drawable);
}

int swap_interval(Function<int(int)> next, int interval) {
  const Call call;
  const int error = next(interval);
  call.tell_context([&](Context& context) {
    if (error == 0)
      context.session.frames().set_vsync(context.system.current().draw, interval != 0);
  });
  return error;
}

void swap_interval_of(Function<void(Handle, Xid, int)> next, Handle display, Xid drawable,
                      int interval) {
  const Call call;
  next(display, drawable, interval);
  with_session(call,
               [&](Session& session) { session.frames().set_vsync(drawable, interval != 0); });
}

}  // namespace drawmeter::gl::glx
