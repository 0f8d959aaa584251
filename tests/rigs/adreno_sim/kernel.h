// The kernel's side of each file. Calls return a result or minus an error number, and are made
// under one lock.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace adreno_sim {

enum class File : uint8_t { other, msm, stream, kgsl, memory };

// Has later calls on `fd` come to us, and returns it.
int adopt(int fd, File kind);

int msm_ioctl(int fd, unsigned long request, void* argument);
void close_msm();

int configure_stream(std::byte* config);
ssize_t read_stream(int fd, void* buffer, size_t size);
void take_due_samples();
void close_stream();

int kgsl_ioctl(int fd, unsigned long request, std::byte* argument);
int kgsl_submission_ioctl(int fd, unsigned long request, std::byte* argument);

// Structures are taken apart by offset, so that no declaration is shared with their users.
template <class T>
T field(const std::byte* structure, size_t offset) {
  T value;
  memcpy(&value, structure + offset, sizeof(T));
  return value;
}

template <class T>
void set_field(std::byte* structure, size_t offset, T value) {
  memcpy(structure + offset, &value, sizeof value);
}

inline uint32_t u32(const std::byte* structure, size_t at) {
  return field<uint32_t>(structure, at);
}
inline uint64_t u64(const std::byte* structure, size_t at) {
  return field<uint64_t>(structure, at);
}
inline std::byte* pointer(const std::byte* structure, size_t at) {
  return reinterpret_cast<std::byte*>(u64(structure, at));
}

}  // namespace adreno_sim
