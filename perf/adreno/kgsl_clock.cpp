#include "perf/adreno/kgsl_clock.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "perf/adreno/kgsl_uapi.h"
#include "perf/adreno/packets.h"

namespace drawmeter::perf::adreno {
namespace {

struct ClockMemory {
  uint32_t command = type7_header(no_operation, 0);
  alignas(64) uapi::KgslProfile profile{};
};

Error submission_error(const Error& error) {
  return cannot("read the GPU's clock with a submission", error);
}

uapi::KgslSubmit::List list_of(const uapi::KgslObject& object) {
  return {reinterpret_cast<uintptr_t>(&object), sizeof object, 1};
}

}  // namespace

Result<KgslClock> KgslClock::create(const os::File& node) {
  uapi::KgslContextCreate context{uapi::kgsl_context_no_gmem_alloc | uapi::kgsl_context_preamble};
  const Result<int> created = node.ioctl(uapi::kgsl_context_create, &context);
  if (!created) return submission_error(created.error());
  uapi::KgslAllocate buffer{.size = sizeof(ClockMemory)};
  const Result<int> allocated = node.ioctl(uapi::kgsl_allocate, &buffer);
  if (!allocated) return submission_error(allocated.error());
  const auto offset = static_cast<uint64_t>(sysconf(_SC_PAGESIZE)) * buffer.id;
  Result<Mapping> memory = map_file(node, offset, buffer.map_size, PROT_READ | PROT_WRITE);
  if (!memory) return submission_error(memory.error());
  return KgslClock(node, context.id, buffer.gpu_address, std::move(*memory));
}

Result<ClockPair> KgslClock::read() {
  // It waits behind the program's work.
  constexpr uint32_t timeout_ms = 1000;
  ClockMemory memory;
  std::memcpy(memory_.get(), &memory, sizeof memory);
  const uapi::KgslObject command{.gpu_address = gpu_address_,
                                 .size = sizeof memory.command,
                                 .flags = uapi::kgsl_object_commands};
  const uapi::KgslObject profile{.gpu_address = gpu_address_ + offsetof(ClockMemory, profile),
                                 .size = sizeof memory.profile,
                                 .flags = uapi::kgsl_object_memory | uapi::kgsl_object_profile};
  uapi::KgslSubmit request{.flags = uapi::kgsl_submit_profiling,
                           .commands = list_of(command),
                           .objects = list_of(profile),
                           .context = context_};
  const Result<int> submitted = node_->ioctl(uapi::kgsl_submit, &request);
  if (!submitted) return submission_error(submitted.error());
  uapi::KgslWait wait{context_, request.timestamp, timeout_ms};
  const Result<int> waited = node_->ioctl(uapi::kgsl_wait, &wait);
  if (!waited) return submission_error(waited.error());
  std::memcpy(&memory.profile, memory_.get() + offsetof(ClockMemory, profile),
              sizeof memory.profile);
  if (memory.profile.ticks_queued == 0) return submission_error({"the kernel gives no time"});
  return ClockPair{memory.profile.seconds * 1'000'000'000 + memory.profile.nanoseconds,
                   memory.profile.ticks_queued};
}

}  // namespace drawmeter::perf::adreno
