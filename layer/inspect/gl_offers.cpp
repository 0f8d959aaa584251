#include <dlfcn.h>

#include "layer/gl/counters/catalogues.h"
#include "layer/inspect/offers.h"

namespace drawmeter::inspect {
namespace {

using gl::Handle;

// From EGL's headers, which the build does not need.
constexpr unsigned egl_platform_surfaceless = 0x31dd, egl_gl_api = 0x30a2, egl_gles_api = 0x30a0;
constexpr int egl_context_major_version = 0x3098, egl_none = 0x3038;

// A context with no surface, which is current while this lives.
class EglContext {
 public:
  explicit EglContext(void* library) : library_(library) {
    if (!library_) return;
    display_ = call<Handle>("eglGetPlatformDisplay", egl_platform_surfaceless, nullptr, nullptr);
    if (!display_) display_ = call<Handle>("eglGetDisplay", nullptr);
    if (!display_ || !call<unsigned>("eglInitialize", display_, nullptr, nullptr)) return;
    const int attributes[] = {egl_context_major_version, 2, egl_none};
    for (const unsigned api : {egl_gl_api, egl_gles_api}) {
      if (context_ || !call<unsigned>("eglBindAPI", api)) continue;
      context_ = call<Handle>("eglCreateContext", display_, nullptr, nullptr, &attributes[0]);
    }
    current_ = context_ && call<unsigned>("eglMakeCurrent", display_, nullptr, nullptr, context_);
  }
  EglContext(const EglContext&) = delete;
  ~EglContext() {
    if (current_) call<unsigned>("eglMakeCurrent", display_, nullptr, nullptr, nullptr);
    if (context_) call<unsigned>("eglDestroyContext", display_, context_);
    if (display_) call<unsigned>("eglTerminate", display_);
  }

  bool is_current() const { return current_; }
  gl::Proc lookup(const char* name) const { return call<gl::Proc>("eglGetProcAddress", name); }

 private:
  template <class Result, class... Arguments>
  Result call(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<Result (*)(Arguments...)>(dlsym(library_, name));
    return function ? function(arguments...) : Result{};
  }

  void* const library_;
  Handle display_ = nullptr;
  Handle context_ = nullptr;
  bool current_ = false;
};

}  // namespace

std::vector<Offer> gl_offers() {
  const EglContext context(dlopen("libEGL.so.1", RTLD_NOW));
  if (!context.is_current()) {
    const perf::Error none{"no GL context could be made through EGL",
                           "install EGL (libegl1) and your GPU's driver"};
    return {{"stats", "gl", "", none}, {"gl", "gl", "", none}};
  }
  const gl::Lookup lookup = [&](const char* name) { return context.lookup(name); };
  const gl::Abilities abilities(lookup);
  const std::string& device = abilities.renderer;
  using Listed = perf::Result<perf::Catalogue>;
  const auto driver = gl::DriverCatalogue::read(gl::Functions(lookup, abilities.es), abilities);
  return {{"stats", "gl", device,
           gl::countable_statistics(abilities) != 0 ? Listed(perf::statistics_catalogue())
                                                    : perf::no_statistics(device)},
          {"gl", "gl", device, driver ? Listed(driver->catalogue) : driver.error()}};
}

}  // namespace drawmeter::inspect
