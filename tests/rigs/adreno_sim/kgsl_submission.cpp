// kgsl's contexts, memory and submissions, as far as one profiled command needs them. There is one
// buffer, which is the second page of the node's file.
#include <unistd.h>

#include <cerrno>
#include <chrono>

#include "gpu.h"
#include "kernel.h"
#include "knobs.h"
#include "packets.h"

namespace adreno_sim {
namespace {

constexpr uint32_t context_id = 5, buffer_id = 1;
constexpr uint64_t page = 4096, buffer_address = 0x5'0000'0000;

uint32_t last_timestamp = 0;

int create_context(std::byte* request) {
  constexpr uint32_t no_gmem_alloc_and_preamble = 0x12;
  if (~u32(request, 0) & no_gmem_alloc_and_preamble) return complain("a legacy context");
  set_field(request, 4, context_id);
  return 0;
}

int allocate(int fd, std::byte* request) {
  if (u64(request, 8) == 0 || u64(request, 8) > page) return complain("a malformed allocation");
  set_field(request, 0, buffer_id);
  set_field(request, 16, page);
  set_field(request, 24, buffer_address);
  return ftruncate(fd, 2 * page) ? -ENOMEM : 0;
}

// Where a command object lies in the node's file, or 0 if it is not all in the buffer.
off_t place_of(const std::byte* object, uint64_t size) {
  const uint64_t offset = u64(object, 8) - buffer_address;
  return offset < page && offset + size <= page ? static_cast<off_t>(page + offset) : 0;
}

// The kernel reads its pair of clocks with interrupts off. Here the quickest of a few tries does.
uint64_t time_of_day_ns_at(uint64_t ticks) {
  using namespace std::chrono;
  nanoseconds quickest = nanoseconds::max(), ahead{};
  for (int attempt = 0; attempt < 8; attempt++) {
    const auto before = steady_clock::now();
    const nanoseconds day = system_clock::now().time_since_epoch();
    const nanoseconds took = steady_clock::now() - before;
    if (took >= quickest) continue;
    quickest = took;
    ahead = day - (before + took / 2).time_since_epoch();
  }
  return ticks * 625 / 12 + ahead.count();
}

// The kernel pairs the time of day with the always-on register itself.
int write_profile(int fd, const std::byte* object) {
  if (u32(object, 24) != 0x18 || u32(object, 28) != 0 || !place_of(object, 40))
    return complain("a malformed profiling buffer");
  gpu().run_until(Gpu::real_time());
  const uint64_t ns = time_of_day_ns_at(gpu().now());
  const uint64_t profile[] = {ns / 1'000'000'000, ns % 1'000'000'000, gpu().always_on()};
  return pwrite(fd, profile, sizeof profile, place_of(object, 40)) < 0 ? -EFAULT : 0;
}

int run_command(int fd, std::byte* request) {
  if (is_denied("submit")) return -EPERM;
  if (u32(request, 16) != 32 || u32(request, 20) != 1 || u32(request, 32) != 32 ||
      u32(request, 36) != 1 || u32(request, 52) != 0 || u32(request, 56) != context_id)
    return complain("a submission that is not one command and one object");
  const std::byte* command = pointer(request, 8);
  const uint64_t size = u64(command, 16);
  if (u32(command, 24) != 1 || size == 0 || size % 4 || !place_of(command, size))
    return complain("a malformed command");
  std::vector<uint32_t> words(size / 4);
  if (pread(fd, words.data(), size, place_of(command, size)) < 0) return -EFAULT;
  const Decoded decoded = decode_packets(words);
  if (!decoded.fault.empty()) return complain("the GPU hangs on " + decoded.fault);
  gpu().wake();
  set_field(request, 60, ++last_timestamp);
  return u64(request, 0) & 0x10 ? write_profile(fd, pointer(request, 24)) : 0;
}

int wait_timestamp(const std::byte* request) {
  const bool valid = u32(request, 0) == context_id && u32(request, 4) == last_timestamp;
  return valid && u32(request, 8) != 0 ? 0 : complain("a malformed or endless wait");
}

}  // namespace

int kgsl_submission_ioctl(int fd, unsigned long request, std::byte* argument) {
  switch (request) {
    case 0xc0080913:
      return create_context(argument);
    case 0xc0300934:
      return allocate(fd, argument);
    case 0xc040094a:
      return run_command(fd, argument);
    case 0x400c0907:
      return wait_timestamp(argument);
    default:
      return complain("unknown kgsl ioctl " + std::to_string(request));
  }
}

}  // namespace adreno_sim
