#include "layer/gl/bypass.h"

#include <link.h>

#include <atomic>
#include <cstring>

#include "base/os/log.h"
#include "config/environment.h"
#include "layer/gl/lookup.h"
#include "measure/record/frame_control.h"

namespace drawmeter::gl {
namespace {

std::atomic<bool> was_reached{false};

// libglvnd loads one only for a program that uses GLX or EGL.
bool has_gl_driver() {
  const auto is_driver = [](dl_phdr_info* library, size_t, void*) -> int {
    const char* path = library->dlpi_name;
    return std::strstr(path, "/libGLX_") || std::strstr(path, "/libEGL_");
  };
  return dl_iterate_phdr(is_driver, nullptr) != 0;
}

[[gnu::destructor]] void tell_of_bypass() {
  guarded(nullptr, [] {
    if (was_reached || !has_gl_driver() || !is_first_copy()) return;
    const char* library = library_ahead("glXSwapBuffers");
    const std::optional<Settings> settings = library ? settings_from_environment() : std::nullopt;
    if (!settings || settings->options.nogl) return;
    log_line(
        std::string("no GL call got past ") + library +
        "; to measure GL, put libdrawmeter_gl.so before it in LD_PRELOAD, or use `drawmeter run`");
  });
}

}  // namespace

void note_not_bypassed() { was_reached.store(true, std::memory_order_relaxed); }

}  // namespace drawmeter::gl
