// EGL. Each of its calls sets the error that eglGetError reports, so ours come before the program's
// own, or after one that succeeded.
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <cstring>
#include <set>

#include "base/os/thread.h"
#include "layer/gl/contexts.h"
#include "layer/gl/hooks.h"
#include "layer/gl/lookup.h"

namespace drawmeter::gl::egl {
namespace {

constexpr int egl_extensions = 0x3055, egl_height = 0x3056, egl_width = 0x3057, egl_draw = 0x3059,
              egl_read = 0x305a, egl_device = 0x322c, egl_drm_device_file = 0x3233,
              egl_config_id = 0x3028, egl_none = 0x3038;

uintptr_t number_of(Handle surface) { return reinterpret_cast<uintptr_t>(surface); }
Handle surface_of(uintptr_t number) { return reinterpret_cast<Handle>(number); }

class Egl final : public WindowSystem {
 public:
  // `sibling` is any function of the program's libEGL.
  template <class Sibling>
  static Egl& beside(Sibling* sibling) {
    return from(reinterpret_cast<Proc>(sibling));
  }
  static inline std::atomic<Egl*> in_use{nullptr};

  Proc lookup(const char* name) const override {
    // Before EGL 1.5, core functions are only to be had from the library.
    const Proc found = get_proc_address_(name);
    return found ? found : find_function(name, reinterpret_cast<const void*>(get_proc_address_));
  }

  Binding current() const override {
    return {current_display_(), current_context_(), number_of(current_surface_(egl_draw)),
            number_of(current_surface_(egl_read))};
  }

  void identify(perf::GpuIdentity& gpu) const override {
    struct stat node {};
    const char* file = device_file();
    if (file && stat(file, &node) == 0) gpu.node = {major(node.st_rdev), minor(node.st_rdev)};
    clear_error();
  }

  Size size_of(const Binding& binding) const override {
    Size size;
    query_surface_(binding.display, surface_of(binding.draw), egl_width, &size.width);
    query_surface_(binding.display, surface_of(binding.draw), egl_height, &size.height);
    clear_error();
    return size;
  }

  bool is_unannounced_window(const Binding&, const Functions&) const override { return false; }

  void borrow(Handle display, Handle context, const std::function<void()>& job) const override {
    const Binding former = current();
    Handle pbuffer = nullptr;
    // Being current without a surface takes EGL_KHR_surfaceless_context, and GL 3.0 or the like.
    if (make_current_(display, nullptr, nullptr, context) ||
        ((pbuffer = make_pbuffer(display, context)) &&
         make_current_(display, pbuffer, pbuffer, context))) {
      job();
      restore(former, display);
    }
    if (pbuffer) destroy_surface_(display, pbuffer);
    clear_error();
  }

  void add_window(Session& session, Handle display, Handle surface) {
    const std::lock_guard lock(mutex_);
    if (windows_.emplace(display, surface).second) session.frames().add_window();
    session.frames().set_vsync(number_of(surface), true);
  }

  // Of the current surface. Only a window has one.
  void set_swap_interval(Session& session, int interval) {
    const Binding binding = current();
    const std::lock_guard lock(mutex_);
    if (windows_.contains({binding.display, surface_of(binding.draw)})) {
      session.frames().set_vsync(binding.draw, interval > 0);
    }
  }

  // With no `surface`, all those of the display.
  void remove_windows(Session& session, Handle display, Handle surface) {
    const std::lock_guard lock(mutex_);
    size_t removed = std::erase_if(windows_, [&](const auto& window) {
      return window.first == display && (!surface || window.second == surface);
    });
    for (; removed > 0; --removed) session.frames().remove_window();
  }

 private:
  static Egl& from(Proc sibling) {
    alignas(Egl) static std::byte storage[sizeof(Egl)];
    static Egl& egl = *(in_use = new (storage) Egl(sibling));
    return egl;
  }

  // This call cannot fail, and so leaves no error of ours behind.
  void clear_error() const { current_context_(); }

  // Null if the context's configuration has none.
  Handle make_pbuffer(Handle display, Handle context) const {
    int wanted[] = {egl_config_id, 0, egl_none};
    Handle config = nullptr;
    int count = 0;
    if (!query_context_(display, context, egl_config_id, &wanted[1]) ||
        !choose_config_(display, wanted, &config, 1, &count) || count == 0) {
      return nullptr;
    }
    const int size[] = {egl_width, 1, egl_height, 1, egl_none};
    return create_pbuffer_(display, config, size);
  }

  void restore(const Binding& former, Handle borrowed_from) const {
    if (!former.context) {
      make_current_(borrowed_from, nullptr, nullptr, nullptr);
    } else if (!make_current_(former.display, surface_of(former.draw), surface_of(former.read),
                              former.context)) {
      // The program had destroyed the surface already.
      make_current_(former.display, nullptr, nullptr, former.context);
    }
  }

  const char* device_file() const {
    const auto has = [](const char* list, const char* name) {
      return list && std::strstr(list, name);
    };
    const char* extensions = query_string_(nullptr, egl_extensions);
    if (!has(extensions, "EGL_EXT_device_query") && !has(extensions, "EGL_EXT_device_base"))
      return nullptr;
    const auto attribute = reinterpret_cast<Function<unsigned(Handle, int, Handle*)>>(
        get_proc_address_("eglQueryDisplayAttribEXT"));
    const auto text = reinterpret_cast<Function<const char*(Handle, int)>>(
        get_proc_address_("eglQueryDeviceStringEXT"));
    Handle device = nullptr;
    if (!attribute || !text || !attribute(current_display_(), egl_device, &device)) return nullptr;
    const bool is_drm = has(text(device, egl_extensions), "EGL_EXT_device_drm");
    return is_drm ? text(device, egl_drm_device_file) : nullptr;
  }

  explicit Egl(Proc sibling) {
    find_beside(sibling, "eglGetProcAddress", get_proc_address_);
    find_beside(sibling, "eglChooseConfig", choose_config_);
    find_beside(sibling, "eglCreatePbufferSurface", create_pbuffer_);
    find_beside(sibling, "eglDestroySurface", destroy_surface_);
    find_beside(sibling, "eglGetCurrentContext", current_context_);
    find_beside(sibling, "eglGetCurrentDisplay", current_display_);
    find_beside(sibling, "eglGetCurrentSurface", current_surface_);
    find_beside(sibling, "eglMakeCurrent", make_current_);
    find_beside(sibling, "eglQueryContext", query_context_);
    find_beside(sibling, "eglQueryString", query_string_);
    find_beside(sibling, "eglQuerySurface", query_surface_);
  }

  Function<Proc(const char*)> get_proc_address_;
  Function<unsigned(Handle, const int*, Handle*, int, int*)> choose_config_;
  Function<Handle(Handle, Handle, const int*)> create_pbuffer_;
  Function<unsigned(Handle, Handle)> destroy_surface_;
  Function<Handle()> current_context_;
  Function<Handle()> current_display_;
  Function<Handle(int)> current_surface_;
  Function<unsigned(Handle, Handle, Handle, Handle)> make_current_;
  Function<unsigned(Handle, Handle, int, int*)> query_context_;
  Function<const char*(Handle, int)> query_string_;
  Function<unsigned(Handle, Handle, int, int*)> query_surface_;

  os::Mutex mutex_;
  std::set<std::pair<Handle, Handle>> windows_;
};

}  // namespace

Handle create_context(Function<Handle(Handle, Handle, Handle, const int*)> next, Handle display,
                      Handle config, Handle share, const int* attributes) {
  const Call call;
  Handle context = next(display, config, share, attributes);
  note_created(call, Egl::beside(next), display, context, share);
  return context;
}

unsigned destroy_context(Function<unsigned(Handle, Handle)> next, Handle display, Handle context) {
  const Call call;
  if (context) note_destroyed(call, Egl::beside(next), display, context);
  return next(display, context);
}

unsigned make_current(Function<unsigned(Handle, Handle, Handle, Handle)> next, Handle display,
                      Handle draw, Handle read, Handle context) {
  const Call call;
  unsigned result = 0;
  switch_context(call, Egl::beside(next), {display, context, number_of(draw), number_of(read)},
                 [&] { return (result = next(display, draw, read, context)) != 0; });
  return result;
}

unsigned release_thread(Function<unsigned()> next) {
  const Call call;
  unsigned result = 0;
  switch_context(call, Egl::beside(next), {}, [&] { return (result = next()) != 0; });
  return result;
}

unsigned terminate(Function<unsigned(Handle)> next, Handle display) {
  const Call call;
  if (Egl* egl = Egl::in_use) {
    note_destroyed(call, *egl, display, nullptr);
    with_session(call, [&](Session& session) { egl->remove_windows(session, display, nullptr); });
  }
  return next(display);
}

Handle create_window_surface(Function<Handle(Handle, Handle, Handle, Handle)> next, Handle display,
                             Handle config, Handle window, Handle attributes) {
  const Call call;
  Handle surface = next(display, config, window, attributes);
  with_session(call, [&](Session& session) {
    if (surface) Egl::beside(next).add_window(session, display, surface);
  });
  return surface;
}

unsigned destroy_surface(Function<unsigned(Handle, Handle)> next, Handle display, Handle surface) {
  const Call call;
  with_session(call, [&](Session& session) {
    if (surface) Egl::beside(next).remove_windows(session, display, surface);
  });
  return next(display, surface);
}

unsigned swap_interval(Function<unsigned(Handle, int)> next, Handle display, int interval) {
  const Call call;
  const unsigned result = next(display, interval);
  with_session(call, [&](Session& session) {
    if (result && Egl::in_use) Egl::in_use.load()->set_swap_interval(session, interval);
  });
  return result;
}

// It takes the driver with it, even from a display that was never terminated.
void destroy_gbm_device(Function<void(Handle)> next, Handle device) {
  const Call call;
  if (const Egl* egl = Egl::in_use) drain_contexts(call, *egl);
  next(device);
}

}  // namespace drawmeter::gl::egl
