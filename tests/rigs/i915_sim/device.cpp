// Device descriptors and ioctl dispatch.
//
// A device descriptor is a fresh open of the memfd that backs all buffers, so mmap() needs no
// interposing. Its file position, which dup() shares, encodes the client and the node.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <deque>

#include "kernel.h"
#include "knobs.h"

namespace i915_sim {
namespace {

constexpr off_t memory_file_size = off_t(1) << 46;  // Sparse.
constexpr off_t minor_count = 256;
std::atomic<ino_t> memory_inode;
std::atomic<dev_t> memory_device;

std::deque<Client>& clients() {
  static auto* all = new std::deque<Client>;
  return *all;
}

// 0 unless `fd` is a device descriptor.
off_t position_of(int fd, const struct stat& status) {
  if (status.st_ino != memory_inode || status.st_dev != memory_device) return 0;
  return lseek(fd, 0, SEEK_CUR);
}

// Each batch brings its own map of addresses, so one will do.
int create_address_space(Client&, drm_i915_gem_vm_control& request) {
  request.vm_id = 1;
  return 0;
}

// Mesa takes descriptor 0 for a stream that it could not open, and closes it later.
ino_t stdin_inode() {
  struct stat status;
  return syscall(SYS_fstat, STDIN_FILENO, &status) ? 0 : status.st_ino;
}
const ino_t first_stdin = stdin_inode();

[[gnu::destructor]] void check_stdin() {
  if (!clients().empty() && first_stdin != 0 && stdin_inode() != first_stdin)
    warn("the program's stdin was closed");
}

template <class T>
int call(int (*handler)(Client&, T&), Client& client, void* argument) {
  return argument ? handler(client, *static_cast<T*>(argument)) : -EFAULT;
}

// By number alone: the _EXT and _WR variants share a number and a leading layout.
int dispatch(Client& client, unsigned long request, void* argument) {
#define ON(name, handler)         \
  case _IOC_NR(DRM_IOCTL_##name): \
    return call(handler, client, argument)
  if (const auto result = knobs().xe ? xe_ioctl(client, request, argument) : std::nullopt)
    return *result;
  switch (_IOC_NR(request)) {
    ON(VERSION, get_version);
    ON(GET_CAP, get_cap);
    ON(I915_GETPARAM, get_param);
    ON(I915_GEM_GET_APERTURE, get_aperture);
    ON(I915_REG_READ, read_register);
    ON(I915_QUERY, query);
    case _IOC_NR(DRM_IOCTL_I915_GEM_CREATE_EXT):
      ON(I915_GEM_CREATE, create_buffer);
      ON(I915_GEM_USERPTR, wrap_user_memory);
      ON(GEM_CLOSE, close_buffer);
      ON(I915_GEM_MMAP_OFFSET, get_map_offset);
      ON(I915_GEM_SET_TILING, set_tiling);
      ON(I915_GEM_GET_TILING, get_tiling);
      ON(I915_GEM_BUSY, buffer_busy);
      ON(I915_GEM_WAIT, wait_buffer);
      ON(I915_GEM_SET_DOMAIN, set_domain);
      ON(I915_GEM_MADVISE, advise_buffer);
      ON(PRIME_HANDLE_TO_FD, export_buffer);
      ON(PRIME_FD_TO_HANDLE, import_buffer);
      ON(I915_GEM_CONTEXT_CREATE, create_context);
      ON(I915_GEM_CONTEXT_DESTROY, destroy_context);
      ON(I915_GEM_CONTEXT_GETPARAM, get_context_param);
      ON(I915_GET_RESET_STATS, get_reset_stats);
      ON(I915_GEM_EXECBUFFER2, execbuffer);
      ON(SYNCOBJ_CREATE, create_syncobj);
      ON(SYNCOBJ_DESTROY, destroy_syncobj);
      ON(SYNCOBJ_RESET, reset_syncobjs);
      ON(SYNCOBJ_SIGNAL, signal_syncobjs);
      ON(SYNCOBJ_TIMELINE_SIGNAL, signal_timelines);
      ON(SYNCOBJ_QUERY, query_timelines);
      ON(SYNCOBJ_WAIT, wait_syncobjs);
      ON(SYNCOBJ_TIMELINE_WAIT, wait_timelines);
      ON(SYNCOBJ_HANDLE_TO_FD, export_syncobj);
      ON(SYNCOBJ_FD_TO_HANDLE, import_syncobj);
      ON(I915_PERF_ADD_CONFIG, add_metric_set);
      ON(I915_PERF_REMOVE_CONFIG, remove_metric_set);
      ON(I915_PERF_OPEN, open_stream);
      ON(I915_GEM_VM_CREATE, create_address_space);
    case _IOC_NR(DRM_IOCTL_I915_GEM_THROTTLE):
    case _IOC_NR(DRM_IOCTL_I915_GEM_SET_CACHING):
    case _IOC_NR(DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM):
    case _IOC_NR(DRM_IOCTL_I915_GEM_VM_DESTROY):
      return 0;
    case _IOC_NR(DRM_IOCTL_AUTH_MAGIC):  // How drivers ask whether they own the display.
      return -EACCES;
  }
#undef ON
  warn("unsupported ioctl %#lx", request);
  return -EINVAL;
}

}  // namespace

std::mutex& kernel_mutex() {
  static auto* mutex = new std::mutex;
  return *mutex;
}

int memory_file() {
  static const int file = [] {
    const int fd = memfd_create("i915-sim-memory", MFD_CLOEXEC);
    struct stat status;
    if (fd < 0 || ftruncate(fd, memory_file_size) || fstat(fd, &status))
      die("cannot create the memory file");
    memory_device = status.st_dev;
    memory_inode = status.st_ino;
    return fd;
  }();
  return file;
}

int open_device(unsigned minor, int flags) {
  const std::string path = "/proc/self/fd/" + std::to_string(memory_file());
  const int fd = open(path.c_str(), O_RDWR | (flags & O_CLOEXEC));
  if (fd < 0) return -errno;
  std::lock_guard lock(kernel_mutex());
  clients().emplace_back().default_context = new_context();
  lseek(fd, clients().size() * minor_count + minor, SEEK_SET);
  return fd;
}

std::optional<unsigned> device_minor(int fd, const struct stat& status) {
  const off_t position = position_of(fd, status);
  if (position < minor_count) return std::nullopt;
  return position % minor_count;
}

std::optional<int> device_ioctl(int fd, unsigned long request, void* argument) {
  struct stat status;
  if (_IOC_TYPE(request) != DRM_IOCTL_BASE || syscall(SYS_fstat, fd, &status)) return std::nullopt;
  const off_t position = position_of(fd, status);
  if (position < minor_count) return std::nullopt;
  std::lock_guard lock(kernel_mutex());
  const int result = dispatch(clients().at(position / minor_count - 1), request, argument);
  if (knobs().log_ioctls) warn("ioctl %#04lx = %d", _IOC_NR(request), result);
  return result;
}

}  // namespace i915_sim
