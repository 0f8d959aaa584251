// What a test and the preloaded library share, in the file that SCARCITY_QUOTA names.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>

namespace scarcity {

// Allocations are numbered apart for the main thread and the others, which makes each series
// nearly the same from run to run.
enum Thread { main_thread, other_threads };

struct Quota {
  // Set by the test; 0 is no limit.
  Thread failing_thread;
  uint64_t first_failure;  // From 1.
  bool fails_for_good;     // From then on every allocation fails, on any thread.
  uint64_t disk_bytes;

  // Counted by the library. The heap is not followed under a sanitizer.
  std::atomic<uint64_t> allocations[2];
  std::atomic<uint64_t> failures;
  std::atomic<int64_t> heap_bytes;
  std::atomic<int64_t> heap_blocks;
  std::atomic<uint64_t> bytes_written;
};

// Makes the file if need be. Null on failure.
inline Quota* map_quota(const char* path) {
  const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) return nullptr;
  void* memory = ftruncate(file, sizeof(Quota)) == 0
                     ? mmap(nullptr, sizeof(Quota), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  close(file);
  return memory == MAP_FAILED ? nullptr : static_cast<Quota*>(memory);
}

}  // namespace scarcity
