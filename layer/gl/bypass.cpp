#include "layer/gl/bypass.h"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <cstring>

#include "base/os/log.h"
#include "config/environment.h"
#include "layer/gl/dlsym.h"
#include "measure/format/run_list.h"
#include "measure/process.h"

namespace drawmeter::gl {
namespace {

std::atomic<bool> was_reached{false};
std::atomic<const std::string*> deeply_bound{nullptr};

// The path of the library whose `name` the program gets; empty if that is ours.
std::string_view library_ahead(const char* name) {
  // Not RTLD_DEFAULT, which in a library linked with -Bsymbolic finds its own first.
  const std::string_view path = os::library_at(libc_dlsym()(dlopen(nullptr, RTLD_LAZY), name));
  dlerror();
  return path == os::library_at(&was_reached) ? "" : path;
}

bool has_library(const char* part_of_path) {
  const auto is_it = [](dl_phdr_info* library, size_t, void* part) -> int {
    return std::strstr(library->dlpi_name, static_cast<const char*>(part)) != nullptr;
  };
  return dl_iterate_phdr(is_it, const_cast<char*>(part_of_path)) != 0;
}

void tell(const std::string& message) {
  static std::atomic<bool> has_told{false};
  if (!is_first_copy() || has_told.exchange(true)) return;
  const std::optional<Settings> settings = settings_from_environment();
  if (!settings || settings->options.nogl) return;
  log_line(message);
  RunList::inherited().note(RunNote::Kind::obstacle, message);
}

// Its flush writes to the program's own memory, so we may not add one.
void tell_of_osmesa() {
  tell("GL through OSMesa is not measured; have the program use EGL or GLX");
}

[[gnu::destructor]] void tell_of_bypass() {
  guarded(whole_process, [] {
    if (was_reached) return;
    if (has_library("/libOSMesa")) tell_of_osmesa();
    // libglvnd loads a driver only for a program that uses GLX or EGL.
    if (!has_library("/libGLX_") && !has_library("/libEGL_")) return;
    // It may call the driver directly, as MangoHud does.
    if (const std::string library(library_ahead("glXSwapBuffers")); !library.empty()) {
      tell("no GL call got past " + library +
           "; to measure GL, put libdrawmeter_gl.so before it in LD_PRELOAD, or use `drawmeter "
           "run`");
    } else if (const std::string* plugin = deeply_bound) {
      tell("a GL driver was loaded, but no context was seen: " + *plugin +
           " was loaded with RTLD_DEEPBIND, which hides its calls until the program's next "
           "dlsym; load it without");
    }
  });
}

}  // namespace

bool is_first_copy() { return library_ahead(copy_marker).empty(); }

void note_not_bypassed() { was_reached.store(true, std::memory_order_relaxed); }

void note_gl_function(const void* function) {
  if (os::library_at(function).find("/libOSMesa") != std::string_view::npos) {
    guarded(whole_process, tell_of_osmesa);
  }
}

void note_deep_binding(const char* path) {
  if (!deeply_bound) deeply_bound = new std::string(path);
}

}  // namespace drawmeter::gl
