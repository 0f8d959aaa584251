// GEM buffers: ranges of the memory file, or user memory.
#include <fcntl.h>

#include "exports.h"
#include "kernel.h"

namespace i915_sim {

Buffer::~Buffer() {
  if (!file_offset) return;
  munmap(data, size);
  fallocate(memory_file(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, *file_offset, size);
}

int create_buffer(Client& client, drm_i915_gem_create& request) {
  constexpr uint64_t page_size = 4096;
  static uint64_t next_offset = page_size;
  const uint64_t size = (request.size + page_size - 1) & ~(page_size - 1);
  void* data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, memory_file(), next_offset);
  if (data == MAP_FAILED) return -errno;
  auto buffer = std::make_shared<Buffer>();
  buffer->data = static_cast<uint8_t*>(data);
  buffer->size = request.size = size;
  buffer->file_offset = next_offset;
  next_offset += size;
  request.handle = client.buffers.add(buffer);
  return 0;
}

int wrap_user_memory(Client& client, drm_i915_gem_userptr& request) {
  auto buffer = std::make_shared<Buffer>();
  buffer->data = user_pointer<uint8_t>(request.user_ptr);
  buffer->size = request.user_size;
  request.handle = client.buffers.add(buffer);
  return 0;
}

int close_buffer(Client& client, drm_gem_close& request) {
  return client.buffers.remove(request.handle);
}

int get_map_offset(Client& client, drm_i915_gem_mmap_offset& request) {
  const auto buffer = client.buffers.find(request.handle);
  if (!buffer) return -ENOENT;
  if (!buffer->file_offset) return -ENODEV;
  request.offset = *buffer->file_offset;
  return 0;
}

int set_tiling(Client& client, drm_i915_gem_set_tiling& request) {
  const auto buffer = client.buffers.find(request.handle);
  if (!buffer) return -ENOENT;
  buffer->tiling = request.tiling_mode;
  request.swizzle_mode = I915_BIT_6_SWIZZLE_NONE;
  return 0;
}

int get_tiling(Client& client, drm_i915_gem_get_tiling& request) {
  const auto buffer = client.buffers.find(request.handle);
  if (!buffer) return -ENOENT;
  request.tiling_mode = buffer->tiling;
  request.swizzle_mode = request.phys_swizzle_mode = I915_BIT_6_SWIZZLE_NONE;
  return 0;
}

int buffer_busy(Client& client, drm_i915_gem_busy& request) {
  const auto buffer = client.buffers.find(request.handle);
  if (!buffer) return -ENOENT;
  request.busy = !is_finished(buffer->last_use);
  return 0;
}

int wait_buffer(Client& client, drm_i915_gem_wait& request) {
  const auto buffer = client.buffers.find(request.bo_handle);
  if (!buffer) return -ENOENT;
  int64_t deadline;
  if (request.timeout_ns < 0 ||
      __builtin_add_overflow(monotonic_ns(), request.timeout_ns, &deadline))
    deadline = INT64_MAX;
  return wait_until(deadline, [job = buffer->last_use] { return is_finished(job); }) ? 0 : -ETIME;
}

int set_domain(Client& client, drm_i915_gem_set_domain& request) {
  drm_i915_gem_wait forever{request.handle, 0, -1};
  return wait_buffer(client, forever);
}

int advise_buffer(Client&, drm_i915_gem_madvise& request) {
  request.retained = 1;
  return 0;
}

int export_buffer(Client& client, drm_prime_handle& request) {
  const auto buffer = client.buffers.find(request.handle);
  if (!buffer) return -ENOENT;
  request.fd = export_object(buffer, buffer->size);
  return std::min(request.fd, 0);
}

int import_buffer(Client& client, drm_prime_handle& request) {
  const auto buffer = import_object<Buffer>(request.fd);
  if (!buffer) return -EINVAL;
  request.handle = client.buffers.find_or_add(buffer);
  return 0;
}

}  // namespace i915_sim
