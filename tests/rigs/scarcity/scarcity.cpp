// Preloaded, this counts and limits the heap and the disk for drawmeter's libraries, and for no
// other code in the process. It tells them by the return address.
#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>

#include "quota.h"

namespace scarcity {
namespace {

// Null for a caller that is not ours. Neither locks nor allocates.
Quota* quota_of(void* caller) {
  dl_find_object object;
  if (_dl_find_object(caller, &object) != 0) return nullptr;
  const char* name = std::strrchr(object.dlfo_link_map->l_name, '/');
  if (!name || !std::strstr(name, "drawmeter")) return nullptr;
  static Quota* const quota = map_quota(std::getenv("SCARCITY_QUOTA"));
  return quota;
}

bool refuses_allocation(Quota& quota) {
  const Thread thread = gettid() == getpid() ? main_thread : other_threads;
  const uint64_t number = ++quota.allocations[thread];
  const bool refuses = (thread == quota.failing_thread && number == quota.first_failure) ||
                       (quota.fails_for_good && quota.failures > 0);
  quota.failures += refuses;
  return refuses;
}

}  // namespace
}  // namespace scarcity

using scarcity::Quota;
using scarcity::quota_of;

#pragma GCC visibility push(default)

#ifdef SANITIZED

// A sanitized library has no C++ runtime of its own, so it is not the one that calls malloc.
void* operator new(size_t size) {
  static const auto next = reinterpret_cast<void* (*)(size_t)>(dlsym(RTLD_NEXT, "_Znwm"));
  Quota* quota = quota_of(__builtin_return_address(0));
  if (quota && scarcity::refuses_allocation(*quota)) throw std::bad_alloc();
  return next(size);
}

#else

// NOLINTBEGIN(readability-identifier-naming)
extern "C" void* __libc_malloc(size_t size);
extern "C" void __libc_free(void* block);
// NOLINTEND(readability-identifier-naming)

extern "C" void* malloc(size_t size) noexcept {
  Quota* quota = quota_of(__builtin_return_address(0));
  if (!quota) return __libc_malloc(size);
  if (scarcity::refuses_allocation(*quota)) return errno = ENOMEM, nullptr;
  void* block = __libc_malloc(size);
  quota->heap_bytes += malloc_usable_size(block);
  ++quota->heap_blocks;
  return block;
}

extern "C" void free(void* block) noexcept {
  if (Quota* quota = block ? quota_of(__builtin_return_address(0)) : nullptr) {
    quota->heap_bytes -= malloc_usable_size(block);
    --quota->heap_blocks;
  }
  __libc_free(block);
}

#endif

// As on a real disk, the write that fills it is cut short, and the next one fails.
extern "C" ssize_t write(int file, const void* bytes, size_t size) {
  Quota* quota = quota_of(__builtin_return_address(0));
  struct stat status {};
  if (quota && quota->disk_bytes && fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
    size = std::min<uint64_t>(size, quota->disk_bytes - quota->bytes_written);
    if (size == 0) return errno = ENOSPC, -1;
    quota->bytes_written += size;
  }
  return syscall(SYS_write, file, bytes, size);
}

#pragma GCC visibility pop
