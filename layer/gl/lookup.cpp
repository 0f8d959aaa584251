#include "layer/gl/lookup.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "base/os/log.h"
#include "base/os/posix/imports.h"
#include "layer/gl/bypass.h"
#include "layer/gl/call.h"
#include "layer/gl/dlsym.h"
#include "layer/gl/hooks.h"
#include "measure/process.h"

namespace drawmeter::gl {
namespace {

// A program may bring a GL of its own that runs on these, as with ANGLE. Only the lower is hooked.
constexpr const char* system_libraries[] = {"libGL.so.1",       "libOpenGL.so.0", "libGLX.so.0",
                                            "libEGL.so.1",      "libGLESv2.so.2", "libgbm.so.1",
                                            "libGLESv1_CM.so.1"};

Dl_info library_of(const void* address) {
  Dl_info info{};
  dladdr(address, &info);
  return info;
}

const link_map* map_of(const void* address) {
  Dl_info info{};
  void* map = nullptr;
  dladdr1(address, &info, &map, RTLD_DL_LINKMAP);
  return static_cast<const link_map*>(map);
}

const link_map* our_map() { return map_of(system_libraries); }

bool is_ours(const void* address) { return map_of(address) == our_map(); }

// We keep the address, so the library must stay even if the program closes it.
void keep_loaded(const void* address) {
  const char* path = library_of(address).dli_fname;
  if (void* library = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) : nullptr) {
    dlclose(library);
  }
}

// Looks in a library that is loaded already, and in those that it needs.
void* find_in(const char* path, const char* name) {
  void* library = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (!library) return nullptr;
  void* found = libc_dlsym()(library, name);
  dlclose(library);
  return found && !is_ours(found) ? found : nullptr;
}

// What is loaded ahead of us may be an interposer that passes its calls on to us.
void* find_behind_us_in(const char* path, const char* name) {
  void* found = find_in(path, name);
  const link_map* const home = found ? map_of(found) : nullptr;
  for (const link_map* ahead = our_map(); home && ahead; ahead = ahead->l_prev) {
    if (ahead == home) return nullptr;
  }
  return found;
}

void* find_in_scope(const char* name, const void* caller) {
  void* found = libc_dlsym()(RTLD_NEXT, name);
  // A plug-in's libraries are hidden from RTLD_NEXT.
  return found ? found : find_behind_us_in(library_of(caller).dli_fname, name);
}

bool defines(const link_map* library, const char* name) {
  const void* found = find_in(library->l_name, name);
  return found && map_of(found) == library;
}

bool is_this_or_a_copy(const link_map* library) {
  return library == our_map() || (library && defines(library, copy_marker));
}

// Whether a search that starts behind `start`, or else at the program, ends before it gets to us.
bool is_defined_ahead(const char* name, const link_map* start) {
  for (const link_map* ahead = our_map()->l_prev; ahead && ahead != start; ahead = ahead->l_prev) {
    if (defines(ahead, name) && !is_this_or_a_copy(ahead)) return true;
  }
  return false;
}

void* find_anywhere(const char* name) {
  std::vector<std::string> paths;
  const auto note = [](dl_phdr_info* info, size_t, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(info->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(note, &paths);
  for (const std::string& path : paths) {
    if (void* found = find_behind_us_in(path.c_str(), name)) return found;
  }
  for (const char* library : system_libraries) {
    if (void* found = find_in(library, name)) return found;
  }
  return nullptr;
}

void* find_after_us(void*, const char* name) noexcept {
  void* found = libc_dlsym()(RTLD_NEXT, name);
  // Not a tail call, for RTLD_NEXT is to start from here.
  asm volatile("");
  return found;
}

void* find_and_replace(void* handle, const char* name) noexcept {
  const Call call;
  void* found = next_dlsym()(handle, name);
  if (!found) return nullptr;
  // An overlay with a dlsym of its own may have answered with its hook for that function.
  const void* plain = libc_dlsym()(handle, name);
  // The program's own handle leads to all the global libraries.
  if (found == plain && is_this_or_a_copy(map_of(found))) {
    return find_after_us(handle, name) ? found : nullptr;
  }
  const auto defines_it = [&](const char* library) {
    const void* defined = find_in(library, name);
    return defined && (defined == found || defined == plain);
  };
  if (std::any_of(std::begin(system_libraries), std::end(system_libraries), defines_it)) {
    found =
        reinterpret_cast<void*>(Entry::named(name)->stand_in_for(reinterpret_cast<Proc>(found)));
  }
  dlerror();
  return found;
}

void* import_of_deep_plugin(void* library, const char* name, void* bound) {
  const bool is_dlsym = std::strcmp(name, "dlsym") == 0;
  if (!is_dlsym && !Entry::named(name)) return nullptr;
  const void* own = libc_dlsym()(library, name);
  if (!own || (bound && bound != own)) return nullptr;
  if (!is_dlsym) return find_and_replace(library, name);
  const bool is_libc = own == reinterpret_cast<void*>(libc_dlsym());
  return is_libc ? reinterpret_cast<void*>(dlsym_of_deep_plugin) : nullptr;
}

}  // namespace

void expect_deep_plugin(const char* path) noexcept {
  // One that comes while another is loading is linked with it.
  if (this_thread.in_hook || unlinked_plugin) return;
  guarded(whole_process, [&] { note_deep_binding(path); });
  unlinked_plugin = strdup(path);
}

void* find_for_deep_plugin(const char* name, const void* caller) noexcept {
  const char* path =
      this_thread.in_hook || !Entry::named(name) ? nullptr : library_of(caller).dli_fname;
  void* plugin = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (!plugin) return nullptr;
  void* found = find_and_replace(plugin, name);
  dlclose(plugin);
  return found;
}

void link_deep_plugin() noexcept {
  const os::Undisturbed undisturbed;
  std::unique_ptr<char, void (*)(void*)> path(std::exchange(unlinked_plugin, nullptr), free);
  void* plugin = dlopen(path.get(), RTLD_LAZY | RTLD_NOLOAD);
  if (!plugin) return;
  bool is_early = false;
  if (is_first_copy())
    guarded(whole_process,
            [&] { is_early = !os::redirect_imports(plugin, import_of_deep_plugin); });
  dlclose(plugin);
  if (is_early) unlinked_plugin = path.release();
}

Entry* Entry::named(const char* name) {
  const std::span<Entry> entries = all();
  const auto is_before = [](const Entry& entry, const char* key) {
    return std::strcmp(entry.name, key) < 0;
  };
  const auto entry = std::lower_bound(entries.begin(), entries.end(), name, is_before);
  return entry != entries.end() && std::strcmp(entry->name, name) == 0 ? &*entry : nullptr;
}

Proc Entry::link(const void* caller) {
  const Proc function = next[0] = find_function(name, caller);
  note_gl_function(reinterpret_cast<const void*>(function));
  return function;
}

Proc Entry::stand_in_for(Proc function) {
  if (std::count(hooks, hooks + routes, function) > 0) return function;
  for (size_t route = 1; route < routes; ++route) {
    Proc known = nullptr;
    if (next[route].compare_exchange_strong(known, function)) {
      keep_loaded(reinterpret_cast<const void*>(function));
    } else if (known != function) {
      continue;
    }
    return hooks[route];
  }
  log_line("the program uses too many GL libraries at once; the calls to some are not measured");
  return function;
}

Proc find_function(const char* name, const void* caller) {
  void* found = find_in_scope(name, caller);
  // After a tail call the return address is not the caller's.
  if (!found) found = find_anywhere(name);
  if (found) keep_loaded(found);
  dlerror();
  return reinterpret_cast<Proc>(found);
}

Dlsym route_lookup(void* handle, const char* name, const void* caller) noexcept {
  // During a hook it is the driver or another interposer that asks, and it wants the real thing.
  if (this_thread.in_hook || !Entry::named(name)) return next_dlsym();
  if (handle != RTLD_DEFAULT && handle != RTLD_NEXT) return find_and_replace;
  // Our exports must not make a program believe that it has GL.
  const bool only_ours = !is_defined_ahead(name, handle == RTLD_NEXT ? map_of(caller) : nullptr) &&
                         !find_in_scope(name, caller);
  return only_ours ? find_after_us : next_dlsym();
}

Proc get_proc_address(Function<Proc(const char*)> next, const char* name) {
  const Call call;
  const Proc found = next(name);
  Entry* entry = found && name && call.is_outermost() ? Entry::named(name) : nullptr;
  return entry ? entry->stand_in_for(found) : found;
}

}  // namespace drawmeter::gl
