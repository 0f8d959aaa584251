
#include "base/os/process.h"
#include "layer/gl/counters/catalogues.h"
#include "layer/inspect/devices.h"
#include "perf/intel/driver_counters.h"

namespace drawmeter::inspect {
namespace {

using gl::GLenum, gl::GLsizei, gl::GLuint, gl::Handle;

// From EGL's headers, which the build does not need.
constexpr unsigned egl_platform_surfaceless = 0x31dd, egl_gl_api = 0x30a2, egl_gles_api = 0x30a0;
constexpr int egl_context_major_version = 0x3098, egl_none = 0x3038;

// A context with no surface, which is current while this lives.
class EglContext {
 public:
  EglContext() : library_(os::open_library("libEGL.so.1")) {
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

  template <class Returned = void, class... Arguments>
  Returned call_gl(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<Returned (*)(Arguments...)>(lookup(name));
    return function ? function(arguments...) : Returned();
  }

 private:
  template <class Returned, class... Arguments>
  Returned call(const char* name, Arguments... arguments) const {
    const auto function =
        reinterpret_cast<Returned (*)(Arguments...)>(os::find_symbol(library_, name));
    return function ? function(arguments...) : Returned{};
  }

  void* const library_;
  Handle display_ = nullptr;
  Handle context_ = nullptr;
  bool current_ = false;
};

Error no_gl_context() {
  return {"no GL context could be made through EGL", "install EGL (libegl1) and your GPU's driver"};
}

bool bind_framebuffer(const EglContext& context) {
  constexpr GLsizei side = 1024;
  GLuint image = 0, framebuffer = 0;
  context.call_gl("glGenRenderbuffers", 1, &image);
  context.call_gl("glBindRenderbuffer", GL_RENDERBUFFER, image);
  context.call_gl("glRenderbufferStorage", GL_RENDERBUFFER, GL_RGBA4, side, side);
  context.call_gl("glGenFramebuffers", 1, &framebuffer);
  context.call_gl("glBindFramebuffer", GL_FRAMEBUFFER, framebuffer);
  context.call_gl("glFramebufferRenderbuffer", GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                  GL_RENDERBUFFER, image);
  return context.call_gl<GLenum>("glCheckFramebufferStatus", GL_FRAMEBUFFER) ==
         GL_FRAMEBUFFER_COMPLETE;
}

}  // namespace

Result<Device> gl_device() {
  const EglContext context;
  if (!context.is_current()) return no_gl_context();
  const gl::Lookup lookup = [&](const char* name) { return context.lookup(name); };
  const gl::Capabilities capabilities(lookup);
  const std::string& name = capabilities.renderer;
  using Listed = Result<perf::Catalogue>;
  const Listed statistics = gl::countable_statistics(capabilities) != 0
                                ? Listed(perf::statistics_catalogue())
                                : perf::no_statistics(name);
  const auto driver =
      gl::DriverCatalogue::read(gl::Functions(lookup, capabilities.es), capabilities);
  std::vector<Error> notices;
  const Result<void> sound = perf::intel::check_driver_equations(capabilities.gpu, notices);
  const Listed own = !sound ? sound.error() : driver ? Listed(driver->catalogue) : driver.error();
  return Device{.gpu = capabilities.gpu,
                .api = "gl",
                .driver = capabilities.version_text,
                .stamp_bits = capabilities.stamp_bits,
                .tiler = capabilities.traits.tiler,
                .has_raw_queries = capabilities.has("GL_INTEL_performance_query"),
                .counters = {{"stats", "gl", name, statistics, capabilities.gpu},
                             {"gl", "gl", name, own, capabilities.gpu}}};
}

std::vector<AvailableCounters> gl_counters() {
  const Result<Device> device = gl_device();
  if (device) return device->counters;
  return {{"stats", "gl", "", device.error()}, {"gl", "gl", "", device.error()}};
}

Result<uint64_t> exercise_gl(const Exercise& exercise) {
  const EglContext context;
  if (!context.is_current()) return no_gl_context();
  if (!bind_framebuffer(context)) return Error{"the driver cannot create a framebuffer"};
  float shade = 0;
  return exercise.run([&] {
    // A driver may skip a clear that changes nothing.
    context.call_gl("glClearColor", shade = 1 - shade, 0.5F, 0.5F, 1.F);
    context.call_gl("glClear", GL_COLOR_BUFFER_BIT);
    context.call_gl("glFinish");
    return true;
  });
}

}  // namespace drawmeter::inspect
