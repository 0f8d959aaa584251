// The libc entry points. The device's paths are always redirected into the folder made by `run`,
// so the machine's own are never opened; its descriptors go to the simulated kernel.
#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <ctime>
#include <mutex>
#include <thread>

#include "../interposing.h"
#include "gpu.h"
#include "kernel.h"
#include "knobs.h"

namespace adreno_sim {
namespace {

constexpr int most_descriptors = 4096;
std::atomic<File> files[most_descriptors];
// Duplicates of a descriptor share its open file, which lasts until the last of them is closed.
std::atomic<int> open_file_of[most_descriptors];
std::atomic<int> files_opened;
std::atomic<void*> register_view;
std::recursive_mutex kernel_mutex;

File kind_of(int fd) { return fd >= 0 && fd < most_descriptors ? files[fd].load() : File::other; }

bool is_ours(std::string_view path) {
  for (const std::string_view start :
       {"/dev/dri", "/dev/kgsl", "/dev/mem", "/sys/class/kgsl", "/proc/device-tree"})
    if (path.starts_with(start)) return true;
  return false;
}

std::string redirected(const char* path) { return is_ours(path) ? knobs().dir + path : path; }

File kind_at(std::string_view path) {
  return path == "/dev/dri/renderD128" ? File::msm
         : path == "/dev/kgsl-3d0"     ? File::kgsl
         : path == "/dev/mem"          ? File::memory
                                       : File::other;
}

// One call into the kernel. Time stands still between calls that follow each other closely, unless
// the call itself moves it, so that what a reader brackets with its clock is one instant.
class Call {
 public:
  Call() {
    constexpr uint64_t pause_ticks = 9600;
    const uint64_t now = Gpu::real_time();
    if (knobs().kernel != Kernel::stream && now - last_end > pause_ticks) gpu().run_until(now);
  }
  ~Call() { last_end = Gpu::real_time(); }

 private:
  static inline uint64_t last_end = 0;
  const std::lock_guard<std::recursive_mutex> lock_{kernel_mutex};
};

[[gnu::constructor]] void announce() { note("loaded"); }

}  // namespace

int adopt(int fd, File kind) {
  if (fd < 0 || fd >= most_descriptors) return fd;
  files[fd] = kind;
  open_file_of[fd] = kind == File::other ? 0 : ++files_opened;
  return fd;
}

}  // namespace adreno_sim

using namespace adreno_sim;

HOOK(int, openat, int directory, const char* path, int flags, ...) {
  MODE_AFTER(flags);
  if (!is_ours(path)) return NEXT(openat)(directory, path, flags, mode);
  const File kind = kind_at(path);
  if (kind == File::memory) {
    note("/dev/mem opened");
    if ((flags & O_ACCMODE) != O_RDONLY) return with_errno(complain("/dev/mem opened to write"));
    // Without it the mapping would be cached.
    if ((flags & O_SYNC) != O_SYNC) return with_errno(complain("/dev/mem opened without O_SYNC"));
  }
  const int fd = NEXT(openat)(directory, redirected(path).c_str(), flags, mode);
  if (fd < 0 || kind == File::other || !is_denied(kind == File::memory ? "mem" : "node"))
    return adopt(fd, kind);
  close(fd);
  return with_errno(-EACCES);
}
ALSO_64(openat)

HOOK(int, open, const char* path, int flags, ...) {
  MODE_AFTER(flags);
  return is_ours(path) ? hook_openat(AT_FDCWD, path, flags, mode) : NEXT(open)(path, flags, mode);
}
ALSO_64(open)

HOOK(int, __open_2, const char* path, int flags) { return hook_open(path, flags, 0); }
HOOK(int, __open64_2, const char* path, int flags) { return hook_open(path, flags, 0); }

HOOK(FILE*, fopen, const char* path, const char* mode) {
  return NEXT(fopen)(redirected(path).c_str(), mode);
}
ALSO_64(fopen)

HOOK(DIR*, opendir, const char* path) { return NEXT(opendir)(redirected(path).c_str()); }

HOOK(int, ioctl, int fd, unsigned long request, ...) {
  va_list args;
  va_start(args, request);
  auto* argument = va_arg(args, std::byte*);
  va_end(args);
  const File kind = kind_of(fd);
  if (kind != File::msm && kind != File::kgsl) return NEXT(ioctl)(fd, request, argument);
  const Call call;
  return with_errno(kind == File::msm ? msm_ioctl(fd, request, argument)
                                      : kgsl_ioctl(fd, request, argument));
}

HOOK(ssize_t, read, int fd, void* buffer, size_t size) {
  if (kind_of(fd) != File::stream) return NEXT(read)(fd, buffer, size);
  const Call call;
  return with_errno(read_stream(fd, buffer, size));
}

HOOK(ssize_t, __read_chk, int fd, void* buffer, size_t size, size_t capacity) {
  return size <= capacity ? hook_read(fd, buffer, size)
                          : NEXT(__read_chk)(fd, buffer, size, capacity);
}

HOOK(void*, mmap, void* address, size_t size, int protection, int flags, int fd, off_t offset) {
  if (kind_of(fd) != File::memory) return NEXT(mmap)(address, size, protection, flags, fd, offset);
  const Call call;
  if (protection != PROT_READ || offset != registers_base || size > registers_size) {
    with_errno(
        complain("a mapping of /dev/mem that is writable, or is not of the GPU's registers"));
    return MAP_FAILED;
  }
  const int writable = NEXT(open)((knobs().dir + "/dev/mem").c_str(), O_RDWR | O_CLOEXEC);
  void* file = NEXT(mmap)(nullptr, registers_size, PROT_WRITE, MAP_SHARED, writable, offset);
  close(writable);
  if (file == MAP_FAILED) return file;
  void* view = NEXT(mmap)(address, size, protection, flags, fd, offset);
  if (view == MAP_FAILED) return view;
  gpu().expose({static_cast<uint32_t*>(file), registers_size / 4},
               {static_cast<std::byte*>(view), size});
  note("registers mapped");
  return register_view = view;
}
ALSO_64(mmap)

HOOK(int, munmap, void* address, size_t size) {
  if (address && address == register_view) {
    const Call call;
    gpu().forget_view(register_view.exchange(nullptr));
    note("registers unmapped");
  }
  return NEXT(munmap)(address, size);
}

HOOK(int, clock_gettime, clockid_t clock, timespec* time) {
  if (clock != CLOCK_MONOTONIC_RAW || !register_view) return NEXT(clock_gettime)(clock, time);
  const Call call;
  constexpr uint64_t ahead_ns = 123'456'789'000;  // So that it cannot pass for the GPU's clock.
  const uint64_t ns = gpu().now() / 12 * 625 + ahead_ns;
  *time = {static_cast<time_t>(ns / 1'000'000'000), static_cast<long>(ns % 1'000'000'000)};
  return 0;
}

HOOK(int, fcntl, int fd, int command, ...) {
  va_list args;
  va_start(args, command);
  void* argument = va_arg(args, void*);
  va_end(args);
  const int result = NEXT(fcntl)(fd, command, argument);
  const bool duplicated = result >= 0 && (command == F_DUPFD || command == F_DUPFD_CLOEXEC);
  if (duplicated && kind_of(fd) != File::other && result < most_descriptors) {
    open_file_of[result] = open_file_of[fd].load();
    files[result] = kind_of(fd);
  }
  return result;
}
ALSO_64(fcntl)

HOOK(int, close, int fd) {
  if (const File kind = kind_of(fd); kind != File::other) {
    const Call call;
    const int open_file = open_file_of[fd];
    adopt(fd, File::other);
    const bool is_last = std::count(open_file_of, std::end(open_file_of), open_file) == 0;
    if (is_last && kind == File::stream) close_stream();
    if (is_last && kind == File::msm) close_msm();
  }
  return NEXT(close)(fd);
}

// What the mock Vulkan driver calls, to run its batches here. Time stands still from the beginning
// of one, which returns the clock, until its length is known; its end then waits for that long.
HOOK(uint64_t, simulated_gpu_begin_batch) {
  kernel_mutex.lock();
  if (gpu().batches.size() + 1 == knobs().suspend_at_batch) {
    // kgsl powers down no sooner after a read.
    if (knobs().kernel == Kernel::kgsl) std::this_thread::sleep_for(std::chrono::milliseconds(80));
    take_due_samples();
    gpu().run_until(Gpu::real_time());
    gpu().suspend();
  }
  gpu().wake();
  const uint64_t start = Gpu::real_time();
  gpu().batches.push_back({start, start});
  return gpu().always_on() + (start - gpu().now());
}

HOOK(void, simulated_gpu_end_batch, uint64_t ticks) {
  gpu().batches.back().end += ticks;
  kernel_mutex.unlock();
  std::this_thread::sleep_for(std::chrono::nanoseconds(ticks * 625 / 12));
}
