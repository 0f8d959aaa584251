// Objects handed out as file descriptors. They can be imported by the same process only,
// and stay alive until it exits.
#pragma once

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <memory>

namespace i915_sim {

template <class T>
std::map<ino_t, std::shared_ptr<T>>& exported() {
  static auto* objects = new std::map<ino_t, std::shared_ptr<T>>;
  return *objects;
}

// Returns a descriptor that seeks to `size`, or -errno.
template <class T>
int export_object(std::shared_ptr<T> object, off_t size) {
  const int fd = memfd_create("i915-sim-export", MFD_CLOEXEC);
  struct stat status;
  if (fd < 0 || ftruncate(fd, size) || fstat(fd, &status)) return -errno;
  exported<T>()[status.st_ino] = std::move(object);
  return fd;
}

template <class T>
std::shared_ptr<T> import_object(int fd) {
  struct stat status;
  if (fstat(fd, &status)) return nullptr;
  const auto found = exported<T>().find(status.st_ino);
  return found == exported<T>().end() ? nullptr : found->second;
}

}  // namespace i915_sim
