// What the simulated kernels need to stand in for libc's functions.
#pragma once

#include <dlfcn.h>
#include <fcntl.h>

#include <atomic>
#include <cerrno>
#include <cstdarg>

// Defines the exported symbol `name` without clashing with libc's declaration of it.
#define HOOK(result, name, ...)                                                         \
  extern "C" [[gnu::visibility("default")]] result hook_##name(__VA_ARGS__) asm(#name); \
  result hook_##name(__VA_ARGS__)

// On 64-bit Linux `name64` is the same function.
#define ALSO_64(name)                      \
  extern "C" [[gnu::visibility("default"), \
               gnu::alias(#name)]] decltype(hook_##name) hook_##name##64 asm(#name "64");

// With no guarded static, since a sanitizer's runtime calls some of these before it is ready.
#define NEXT(name)                                                \
  ([] {                                                           \
    static std::atomic<void*> next;                               \
    if (!next) next = dlsym(RTLD_NEXT, #name);                    \
    return reinterpret_cast<decltype(&hook_##name)>(next.load()); \
  }())

// Declares `mode`, the argument that may follow the flags of an open().
#define MODE_AFTER(flags)                                                           \
  va_list args;                                                                     \
  va_start(args, flags);                                                            \
  const mode_t mode = (flags) & (O_CREAT | __O_TMPFILE) ? va_arg(args, mode_t) : 0; \
  va_end(args)

// From the kernel's way of failing, with -errno, to libc's.
template <class T>
T with_errno(T result) {
  if (result >= 0) return result;
  errno = static_cast<int>(-result);
  return -1;
}
