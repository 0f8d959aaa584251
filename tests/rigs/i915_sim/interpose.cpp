// The libc entry points. Paths that belong to the device are redirected into the tree made by
// `run`; device and stream descriptors go to the simulated kernel; all else passes through.
#include <dirent.h>
#include <fcntl.h>
#include <sys/sysmacros.h>

#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "../interposing.h"
#include "kernel.h"
#include "knobs.h"

namespace i915_sim {
namespace {

bool under(const char* path, const char* directory) {
  const size_t length = strlen(directory);
  return !strncmp(path, directory, length) && (path[length] == '/' || path[length] == '\0');
}

class Path {
 public:
  explicit Path(const char* path) : original_(path) {
    if (!path) return;
    for (const char* directory : {"/dev/dri", "/sys/dev/char/226:0", "/sys/dev/char/226:128",
                                  "/sys/class/drm", "/proc/sys/dev/i915", "/proc/sys/dev/xe"})
      if (under(path, directory) && !knobs().dir.empty()) redirected_ = knobs().dir + path;
  }

  operator const char*() const { return redirected_.empty() ? original_ : redirected_.c_str(); }

  std::optional<unsigned> node_minor() const {
    if (redirected_.empty()) return std::nullopt;
    if (!strcmp(original_, "/dev/dri/card0")) return card_minor;
    if (!strcmp(original_, "/dev/dri/renderD128")) return render_minor;
    return std::nullopt;
  }

 private:
  const char* original_;
  std::string redirected_;
};

int disguise(int result, struct stat* status, std::optional<unsigned> minor) {
  if (result == 0 && minor) {
    status->st_mode = S_IFCHR | 0666;
    status->st_rdev = makedev(drm_major, *minor);
    status->st_size = 0;
  }
  return result;
}

}  // namespace
}  // namespace i915_sim

using namespace i915_sim;

HOOK(int, openat, int directory, const char* name, int flags, ...) {
  MODE_AFTER(flags);
  const Path path(name);
  if (const auto minor = path.node_minor()) return with_errno(open_device(*minor, flags));
  return NEXT(openat)(directory, path, flags, mode);
}
ALSO_64(openat)

HOOK(int, open, const char* name, int flags, ...) {
  MODE_AFTER(flags);
  const Path path(name);
  if (const auto minor = path.node_minor()) return with_errno(open_device(*minor, flags));
  return NEXT(open)(path, flags, mode);
}
ALSO_64(open)

HOOK(int, __open_2, const char* name, int flags) { return hook_open(name, flags, 0); }
HOOK(int, __open64_2, const char* name, int flags) { return hook_open(name, flags, 0); }

HOOK(FILE*, fopen, const char* name, const char* mode) { return NEXT(fopen)(Path(name), mode); }
ALSO_64(fopen)

HOOK(DIR*, opendir, const char* name) { return NEXT(opendir)(Path(name)); }
HOOK(int, access, const char* name, int mode) { return NEXT(access)(Path(name), mode); }

HOOK(ssize_t, readlink, const char* name, char* buffer, size_t size) {
  return NEXT(readlink)(Path(name), buffer, size);
}

HOOK(char*, realpath, const char* name, char* buffer) { return NEXT(realpath)(Path(name), buffer); }

HOOK(char*, __realpath_chk, const char* name, char* buffer, size_t size) {
  return NEXT(__realpath_chk)(Path(name), buffer, size);
}

HOOK(int, stat, const char* name, struct stat* status) {
  const Path path(name);
  return disguise(NEXT(stat)(path, status), status, path.node_minor());
}
ALSO_64(stat)

HOOK(int, lstat, const char* name, struct stat* status) {
  const Path path(name);
  return disguise(NEXT(lstat)(path, status), status, path.node_minor());
}
ALSO_64(lstat)

HOOK(int, fstatat, int directory, const char* name, struct stat* status, int flags) {
  const Path path(name);
  return disguise(NEXT(fstatat)(directory, path, status, flags), status, path.node_minor());
}
ALSO_64(fstatat)

HOOK(int, fstat, int fd, struct stat* status) {
  const int result = NEXT(fstat)(fd, status);
  return result ? result : disguise(result, status, device_minor(fd, *status));
}
ALSO_64(fstat)

HOOK(int, ioctl, int fd, unsigned long request, ...) {
  va_list args;
  va_start(args, request);
  void* argument = va_arg(args, void*);
  va_end(args);
  if (is_stream(fd)) return with_errno(stream_ioctl(request, argument));
  if (const auto result = device_ioctl(fd, request, argument)) return with_errno(*result);
  return NEXT(ioctl)(fd, request, argument);
}

HOOK(ssize_t, read, int fd, void* buffer, size_t size) {
  return is_stream(fd) ? with_errno(read_stream(fd, buffer, size)) : NEXT(read)(fd, buffer, size);
}

HOOK(ssize_t, __read_chk, int fd, void* buffer, size_t size, size_t capacity) {
  return size <= capacity ? hook_read(fd, buffer, size)
                          : NEXT(__read_chk)(fd, buffer, size, capacity);
}

HOOK(int, fcntl, int fd, int command, ...) {
  va_list args;
  va_start(args, command);
  void* argument = va_arg(args, void*);
  va_end(args);
  const int result = NEXT(fcntl)(fd, command, argument);
  const bool duplicated = result >= 0 && (command == F_DUPFD || command == F_DUPFD_CLOEXEC);
  if (duplicated && is_stream(fd)) add_stream_descriptor(result);
  return result;
}
ALSO_64(fcntl)

HOOK(int, close, int fd) {
  if (is_stream(fd)) close_stream(fd);
  return NEXT(close)(fd);
}
