// A program with no GL of its own. It prints what dlsym tells it, or loads, runs and unloads
// each plug-in named.
#include <dlfcn.h>

#include <cstdio>
#include <initializer_list>

namespace {

void look_up(const char* scope, void* handle, const char* name) {
  Dl_info found{};
  dladdr(dlsym(handle, name), &found);
  const bool has_error = dlerror() != nullptr;
  std::printf("%s %s: %s, error %d\n", scope, name, found.dli_fname ? found.dli_fname : "none",
              has_error);
}

}  // namespace

int main(int count, char** arguments) {
  for (int i = 1; i < count; ++i) {
    void* plugin = dlopen(arguments[i], RTLD_NOW | RTLD_LOCAL);
    if (!reinterpret_cast<bool (*)()>(dlsym(plugin, "clear_by_each_route"))()) return 1;
    dlclose(plugin);
  }
  if (count > 1) return 0;
  for (const char* name : {"glob", "missing", "glClear", "glMissing", "eglGetProcAddress"}) {
    look_up("default", RTLD_DEFAULT, name);
    look_up("next", RTLD_NEXT, name);
    look_up("program", dlopen(nullptr, RTLD_NOW), name);
    look_up("libc", dlopen("libc.so.6", RTLD_NOW), name);
  }
  // Seen from here, but not from a library that comes after it.
  look_up("next", RTLD_NEXT, "spy_marker");
}
