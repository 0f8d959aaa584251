#include "perf/adreno/select_buffer.h"

#include <sys/mman.h>

#include <cstring>

#include "perf/adreno/msm_uapi.h"
#include "perf/adreno/packets.h"

namespace drawmeter::perf::adreno {
namespace {

Error buffer_error(const std::string& action, const Error& error) {
  return cannot(action + " the commands that select the counters", error);
}

}  // namespace

std::vector<uint32_t> select_packets(std::span<const Slot> slots) {
  std::vector<uint32_t> words;
  for (const Slot& slot : slots) {
    // A select register must not change under work in flight.
    words.push_back(type7_header(wait_for_idle, 0));
    words.push_back(type4_header(slot.select_register(), 1));
    words.push_back(slot.countable.selector);
  }
  return words;
}

Result<SelectBuffer> SelectBuffer::create(const os::File& node, std::span<const Slot> slots) {
  const std::vector<uint32_t> words = select_packets(slots);
  const size_t size = std::span(words).size_bytes();
  drm_msm_gem_new buffer{.size = size, .flags = MSM_BO_WC};
  const Result<int> allocated = node.ioctl(DRM_IOCTL_MSM_GEM_NEW, &buffer);
  if (!allocated) return buffer_error("allocate", allocated.error());
  uapi::GemInfo offset{.handle = buffer.handle};
  const Result<int> located = node.ioctl(uapi::gem_info, &offset);
  if (!located) return buffer_error("map", located.error());
  const Result<Mapping> mapping = map_file(node, offset.value, size, PROT_READ | PROT_WRITE);
  if (!mapping) return buffer_error("map", mapping.error());
  std::memcpy(mapping->get(), words.data(), size);
  return SelectBuffer(node, buffer.handle, static_cast<uint32_t>(size));
}

Result<void> SelectBuffer::submit() {
  drm_msm_gem_submit_bo buffer{.flags = MSM_SUBMIT_BO_READ, .handle = handle_};
  drm_msm_gem_submit_cmd command{.type = MSM_SUBMIT_CMD_BUF, .size = size_};
  drm_msm_gem_submit request{.flags = MSM_PIPE_3D0,
                             .nr_bos = 1,
                             .nr_cmds = 1,
                             .bos = reinterpret_cast<uintptr_t>(&buffer),
                             .cmds = reinterpret_cast<uintptr_t>(&command)};
  const Result<int> submitted = node_->ioctl(DRM_IOCTL_MSM_GEM_SUBMIT, &request);
  if (!submitted) return buffer_error("submit", submitted.error());
  fence_ = request.fence;
  return {};
}

bool SelectBuffer::has_run(std::chrono::nanoseconds timeout) const {
  const auto deadline = static_cast<int64_t>(os::now_ns()) + timeout.count();
  drm_msm_wait_fence request{.fence = fence_,
                             .timeout = {deadline / 1'000'000'000, deadline % 1'000'000'000}};
  return static_cast<bool>(node_->ioctl(DRM_IOCTL_MSM_WAIT_FENCE, &request));
}

}  // namespace drawmeter::perf::adreno
