// msm's render node: parameters, buffers and submissions. A buffer is a stretch of the node's file.
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>

#include "gpu.h"
#include "kernel.h"
#include "knobs.h"
#include "packets.h"
#include "workload.h"

namespace adreno_sim {
namespace {

constexpr uint64_t buffer_stride = 0x1'0000;
constexpr uint32_t pipe_3d = 0x10;

uint32_t buffers = 0;
uint32_t last_fence = 0;
// A submission runs when it is waited for or the next comes, so using it too early shows.
std::vector<RegisterWrite>& queued_writes = *new std::vector<RegisterWrite>;

void run_queued() {
  for (const RegisterWrite& write : queued_writes) {
    if (!write.after_idle) complain("a select register is written without waiting for idle");
    gpu().write_register(write.reg, write.value);
  }
  queued_writes.clear();
}

int version(std::byte* request) {
  const std::string_view name = "msm";
  if (pointer(request, 24))
    memcpy(pointer(request, 24), name.data(), std::min<size_t>(name.size(), u64(request, 16)));
  set_field<uint64_t>(request, 16, name.size());
  return 0;
}

std::optional<uint64_t> parameter(uint32_t name) {
  switch (name) {
    case 0x01:
      return knobs().chip_id == 0x06030001 ? 630 : 0;
    case 0x03:
      return uint64_t{0xffff} << 32 | knobs().chip_id;
    case 0x04:
      return max_hz;
    case 0x05:
      gpu().wake();
      return gpu().always_on() * knobs().timestamp_factor;
    case 0x0a:
      if (knobs().kernel == Kernel::old) return std::nullopt;
      if (last_fence) gpu().count_look();
      return gpu().suspends();
    default:
      return std::nullopt;
  }
}

int get_param(std::byte* request) {
  if (u32(request, 0) != pipe_3d || u64(request, 16)) return complain("a malformed GET_PARAM");
  const std::optional<uint64_t> value = parameter(u32(request, 4));
  if (value) set_field(request, 8, *value);
  return value ? 0 : -EINVAL;
}

int set_param(const std::byte* request) {
  if (knobs().kernel == Kernel::old) return -EINVAL;
  if (u32(request, 0) != pipe_3d || u32(request, 4) != 0x0b || u64(request, 8) > 2 ||
      u64(request, 16))
    return complain("a malformed SET_PARAM");
  if (is_denied("sysprof")) return -EPERM;
  gpu().sysprof = u64(request, 8);
  if (gpu().sysprof == 2) gpu().wake();
  note("sysprof " + std::to_string(gpu().sysprof));
  return 0;
}

int new_buffer(int fd, std::byte* request) {
  const uint64_t size = u64(request, 0);
  if (size == 0 || size > buffer_stride || u32(request, 8) != 0x2'0000)
    return complain("a malformed GEM_NEW");
  set_field(request, 12, ++buffers);
  return ftruncate(fd, static_cast<off_t>((buffers + 1) * buffer_stride)) ? -ENOMEM : 0;
}

bool is_buffer(uint32_t handle) { return handle >= 1 && handle <= buffers; }

int buffer_info(std::byte* request) {
  if (!is_buffer(u32(request, 0)) || u32(request, 4)) return complain("a malformed GEM_INFO");
  set_field(request, 8, u32(request, 0) * buffer_stride);
  return 0;
}

int submit(int fd, std::byte* request) {
  if (u32(request, 0) != pipe_3d || u32(request, 8) != 1 || u32(request, 12) != 1 ||
      u32(request, 36) != 0)
    return complain("a submission that is not one command in one buffer, on the default queue");
  const std::byte* buffer = pointer(request, 16);
  const std::byte* command = pointer(request, 24);
  const uint64_t offset = u32(command, 8), size = u32(command, 12);
  if (u32(buffer, 0) != 1 || !is_buffer(u32(buffer, 4)) || u32(command, 0) != 1 ||
      u32(command, 4) != 0 || size % 4 || offset + size > buffer_stride || u32(command, 20))
    return complain("a malformed GEM_SUBMIT");
  std::vector<uint32_t> words(size / 4);
  if (pread(fd, words.data(), size, static_cast<off_t>(u32(buffer, 4) * buffer_stride + offset)) <
      0)
    return -EFAULT;
  const Decoded decoded = decode_packets(words);
  if (!decoded.fault.empty()) return complain("the GPU hangs on " + decoded.fault);
  run_queued();
  queued_writes = decoded.writes;
  if (knobs().kernel == Kernel::old && gpu().count_look()) {
    // A suspend so brief would not happen, so it has the one sign that such a kernel can give.
    for (HardwareCounter& counter : gpu().counters) counter.value = 0;
    run_queued();
  }
  gpu().wake();
  set_field(request, 4, ++last_fence);
  return 0;
}

int wait_fence(const std::byte* request) {
  if (u32(request, 0) == 0 || u32(request, 0) > last_fence) return complain("an unknown fence");
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  const auto deadline =
      std::chrono::seconds(u64(request, 8)) + std::chrono::nanoseconds(u64(request, 16));
  if (deadline < now - std::chrono::seconds(60)) return complain("a timeout that is not absolute");
  run_queued();
  return 0;
}

int dispatch(int fd, uint32_t number, std::byte* request) {
  switch (number) {
    case 0x00:
      return version(request);
    case 0x40:
      return get_param(request);
    case 0x41:
      return set_param(request);
    case 0x42:
      return new_buffer(fd, request);
    case 0x43:
      return buffer_info(request);
    case 0x46:
      return submit(fd, request);
    case 0x47:
      return wait_fence(request);
    case 0x4e:
      return knobs().kernel == Kernel::stream ? configure_stream(request) : -EINVAL;
    default:
      return complain("unknown msm ioctl " + std::to_string(number));
  }
}

}  // namespace

// As in Linux, the caller's structure may be shorter than the kernel's, whose rest is then zero.
int msm_ioctl(int fd, unsigned long request, void* argument) {
  std::array<std::byte, 128> copy{};
  const size_t size = _IOC_SIZE(request);
  if (_IOC_TYPE(request) != 'd' || size > copy.size()) return complain("not a DRM ioctl");
  memcpy(copy.data(), argument, size);
  const bool reads_clock = _IOC_NR(request) == 0x40 && u32(copy.data(), 4) == 0x05;
  take_due_samples();
  if (!reads_clock && knobs().kernel != Kernel::stream) gpu().run_until(Gpu::real_time());
  const int result = dispatch(fd, _IOC_NR(request), copy.data());
  if (_IOC_DIR(request) & _IOC_READ) memcpy(argument, copy.data(), size);
  return result;
}

void close_msm() {
  if (gpu().sysprof != 0) complain("the node is closed with SYSPROF still set");
}

}  // namespace adreno_sim
