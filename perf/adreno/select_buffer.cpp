#include "perf/adreno/select_buffer.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>

#include "perf/adreno/msm_uapi.h"
#include "perf/adreno/packets.h"

namespace drawmeter::perf::adreno {
namespace {

Error buffer_error(const std::string& action, int error) {
  return {cannot(action + " the commands that select the counters", error), "see `dmesg`"};
}

}  // namespace

Result<SelectBuffer> SelectBuffer::create(const Descriptor& node, std::span<const Slot> slots) {
  const std::vector<uint32_t> words = select_packets(slots);
  const size_t size = std::span(words).size_bytes();
  drm_msm_gem_new buffer{.size = size, .flags = MSM_BO_WC};
  if (const int result = node.ioctl(DRM_IOCTL_MSM_GEM_NEW, &buffer); result < 0) {
    return buffer_error("allocate", -result);
  }
  uapi::GemInfo offset{.handle = buffer.handle};
  if (const int result = node.ioctl(uapi::gem_info, &offset); result < 0) {
    return buffer_error("map", -result);
  }
  const Mapping mapping(node, offset.value, size, PROT_READ | PROT_WRITE);
  if (!mapping) return buffer_error("map", errno);
  std::memcpy(mapping.data(), words.data(), size);
  return SelectBuffer(node, buffer.handle, static_cast<uint32_t>(size));
}

std::optional<Error> SelectBuffer::submit() {
  drm_msm_gem_submit_bo buffer{.flags = MSM_SUBMIT_BO_READ, .handle = handle_};
  drm_msm_gem_submit_cmd command{.type = MSM_SUBMIT_CMD_BUF, .size = size_};
  drm_msm_gem_submit request{.flags = MSM_PIPE_3D0,
                             .nr_bos = 1,
                             .nr_cmds = 1,
                             .bos = reinterpret_cast<uintptr_t>(&buffer),
                             .cmds = reinterpret_cast<uintptr_t>(&command)};
  if (const int result = node_->ioctl(DRM_IOCTL_MSM_GEM_SUBMIT, &request); result < 0) {
    return buffer_error("submit", -result);
  }
  fence_ = request.fence;
  return std::nullopt;
}

bool SelectBuffer::has_run(std::chrono::nanoseconds patience) const {
  const auto deadline = static_cast<int64_t>(now_ns(CLOCK_MONOTONIC)) + patience.count();
  drm_msm_wait_fence request{.fence = fence_,
                             .timeout = {deadline / 1'000'000'000, deadline % 1'000'000'000}};
  return node_->ioctl(DRM_IOCTL_MSM_WAIT_FENCE, &request) == 0;
}

}  // namespace drawmeter::perf::adreno
