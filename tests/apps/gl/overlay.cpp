// Another interposer, to be preloaded ahead of ours. As overlays do, it looks for the function that
// it hooks after itself, and failing that in libGL.
#include <dlfcn.h>

#include <cstdio>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] void glClear(unsigned mask) {
  void* next = dlsym(RTLD_NEXT, "glClear");
  std::printf("overlay: finds glClear %s\n", next ? "next" : "in libGL");
  if (!next) next = dlsym(dlopen("libGL.so.1", RTLD_LAZY), "glClear");
  reinterpret_cast<void (*)(unsigned)>(next)(mask);
}
