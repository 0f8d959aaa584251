// The i915 perf stream. Its descriptor is an eventfd, which a timer thread makes readable when
// reports are waiting; a lock file keeps it exclusive across processes.
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <cstring>
#include <fstream>
#include <thread>
#include <utility>

#include "kernel.h"
#include "knobs.h"
#include "reports.h"

namespace i915_sim {
namespace {

struct Stream {
  int lock_fd;
  int event_fd;  // Our own copy, since the program may move its descriptor.
  pid_t owner;
  uint64_t metric_set;
  bool announced = false;  // The eventfd is readable. Guarded by LockedGpu.
  bool closing = false;
  std::mutex mutex;
  std::condition_variable closed;
  std::thread timer;
};

constexpr int max_descriptors = 4096;
std::atomic<bool> stream_fds[max_descriptors];
std::atomic<int> stream_fd_count;
Stream* stream;

uint64_t max_sample_rate() {
  uint64_t hertz = 0;
  std::ifstream(knobs().dir + "/proc/sys/dev/i915/oa_max_sample_rate") >> hertz;
  return hertz;
}

int parse_property(Client& client, uint64_t key, uint64_t value, StreamProperties& p) {
  const uint64_t revision = knobs().perf_revision;
  switch (key) {
    case DRM_I915_PERF_PROP_CTX_HANDLE:
      if (!client.context(value)) return -ENOENT;
      p.context = client.context(value)->hardware_id;
      return 0;
    case DRM_I915_PERF_PROP_SAMPLE_OA:
      p.sampling = value;
      return 0;
    case DRM_I915_PERF_PROP_OA_METRICS_SET:
      p.metric_set = value;
      return 0;
    case DRM_I915_PERF_PROP_OA_FORMAT:
      p.format = value;
      return 0;
    case DRM_I915_PERF_PROP_OA_EXPONENT:
      if (value > 31) return -EINVAL;
      p.period = (2ull << value) / chip().report_ticks_per_tick();
      return tick_hz / p.period > max_sample_rate() && !knobs().cap_perfmon ? -EACCES : 0;
    case DRM_I915_PERF_PROP_HOLD_PREEMPTION:
      p.hold_preemption = value;
      return revision >= 3 ? 0 : -EINVAL;
    case DRM_I915_PERF_PROP_GLOBAL_SSEU:
      if (chip().version >= 125) return -ENODEV;
      p.global_sseu = true;
      p.all_subslices = user_pointer<drm_i915_gem_context_param_sseu>(value)->subslice_mask ==
                        chip().subslice_mask();
      return revision >= 4 ? 0 : -EINVAL;
    case DRM_I915_PERF_PROP_POLL_OA_PERIOD:
      p.poll_ns = value;
      return revision >= 5 && value >= 100'000 ? 0 : -EINVAL;
    default:
      return -EINVAL;
  }
}

int parse(Client& client, const drm_i915_perf_open_param& request, StreamProperties& p) {
  const auto* pairs = user_pointer<uint64_t>(request.properties_ptr);
  for (uint32_t i = 0; i < request.num_properties; i++)
    if (const int error = parse_property(client, pairs[2 * i], pairs[2 * i + 1], p)) return error;
  const bool bound = p.context != no_context;
  if (p.hold_preemption && !bound) return -EINVAL;
  const bool privileged = !bound || p.sampling || p.hold_preemption || p.global_sseu;
  if (privileged && perf_restricted()) return -EACCES;
  if (!bound && !p.sampling) return -EINVAL;
  constexpr uint64_t a32u40 = 10, a24u40 = 12;
  return p.format == (chip().version == 125 ? a24u40 : a32u40) ? 0 : -EINVAL;
}

void announce(const OaUnit& oa) {
  const bool readable = oa.enabled && oa.readable();
  if (readable == stream->announced) return;
  eventfd_t ignored;
  readable ? eventfd_write(stream->event_fd, 1) : eventfd_read(stream->event_fd, &ignored);
  stream->announced = readable;
}

void run_timer(std::chrono::nanoseconds period) {
  std::unique_lock lock(stream->mutex);
  while (!stream->closed.wait_for(lock, period, [] { return stream->closing; })) {
    LockedGpu gpu;
    gpu->follow_wall_clock();
    announce(gpu->oa);
  }
}

void set_enabled(Gpu& gpu, bool enabled) {
  gpu.follow_wall_clock();
  if (enabled && !gpu.oa.enabled) {
    gpu.oa.head = gpu.oa.tail = gpu.oa.timer_reports = 0;
    gpu.oa.buffer_lost = false;
  }
  gpu.oa.enabled = enabled;
}

// Copies out whole records only.
ssize_t drain(OaUnit& oa, uint8_t* buffer, size_t size) {
  size_t used = 0;
  const auto append = [&](uint32_t type, const Snapshot* report) {
    const drm_i915_perf_record_header header{type, 0, uint16_t(8 + (report ? report_size() : 0))};
    if (used + header.size > size) return false;
    memcpy(buffer + used, &header, sizeof header);
    if (report) memcpy(buffer + used + sizeof header, report_of(*report).data(), report_size());
    used += header.size;
    return true;
  };
  if (oa.buffer_lost && append(DRM_I915_PERF_RECORD_OA_BUFFER_LOST, nullptr))
    oa.buffer_lost = false;
  for (; oa.head != oa.tail; oa.head++) {
    const OaUnit::Slot& slot = oa.ring[oa.head % max_oa_reports];
    if (slot.lost ? !append(DRM_I915_PERF_RECORD_OA_REPORT_LOST, nullptr)
                  : !append(DRM_I915_PERF_RECORD_SAMPLE, &slot.snapshot))
      break;
  }
  if (used) return used;
  return oa.readable() ? -ENOSPC : -EAGAIN;
}

}  // namespace

int open_stream(Client& client, drm_i915_perf_open_param& request) {
  StreamProperties p;
  if (const int error = parse(client, request, p)) return error;
  if (knobs().rival && p.context != no_context) return -EBUSY;
  return start_stream(p, request.flags);
}

int start_stream(const StreamProperties& p, uint32_t flags) {
  LockedGpu gpu;
  if (!find_metric_set(*gpu, p.metric_set)) return -EINVAL;

  const int lock_fd =
      open((knobs().dir + "/stream.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock_fd < 0) return -errno;
  if (flock(lock_fd, LOCK_EX | LOCK_NB)) {
    close(lock_fd);
    return -EBUSY;
  }
  const int fd = eventfd(0, (flags & I915_PERF_FLAG_FD_CLOEXEC ? EFD_CLOEXEC : 0) |
                                (flags & I915_PERF_FLAG_FD_NONBLOCK ? EFD_NONBLOCK : 0));
  if (fd < 0) {
    close(lock_fd);
    return -EMFILE;
  }

  gpu->oa.enabled = false;  // The previous owner may have died with it on.
  gpu->oa.sampling = p.sampling;
  gpu->oa.context = p.context;
  gpu->oa.period = p.period;
  gpu->oa.holds_preemption = p.hold_preemption;
  gpu->oa.halves_gpu = chip().version == 110 && !p.all_subslices;
  set_enabled(*gpu, !(flags & I915_PERF_FLAG_DISABLED));
  stream = new Stream;
  stream->lock_fd = lock_fd;
  stream->event_fd = fcntl(fd, F_DUPFD_CLOEXEC, 3);
  stream->owner = getpid();
  stream->metric_set = p.metric_set;
  stream->timer = start_thread([=] { run_timer(std::chrono::nanoseconds(p.poll_ns)); });
  add_stream_descriptor(fd);
  return fd;
}

bool is_stream(int fd) { return fd >= 0 && fd < max_descriptors && stream_fds[fd]; }

void add_stream_descriptor(int fd) {
  if (fd >= 0 && fd < max_descriptors && !stream_fds[fd].exchange(true)) ++stream_fd_count;
}

int stream_ioctl(unsigned long request, void* argument) {
  LockedGpu gpu;
  if (request == I915_PERF_IOCTL_ENABLE || request == I915_PERF_IOCTL_DISABLE) {
    set_enabled(*gpu, request == I915_PERF_IOCTL_ENABLE);
    announce(gpu->oa);
    return 0;
  }
  if (knobs().xe) return request == _IO('i', 3) ? xe_stream_status(argument) : -EINVAL;
  const auto id = reinterpret_cast<uintptr_t>(argument);
  if (request != I915_PERF_IOCTL_CONFIG || knobs().perf_revision < 2 || !find_metric_set(*gpu, id))
    return -EINVAL;
  return std::exchange(stream->metric_set, id);
}

ssize_t read_stream(int fd, void* buffer, size_t size) {
  for (;;) {
    {
      LockedGpu gpu;
      if (!gpu->oa.enabled || !gpu->oa.sampling) return knobs().xe ? -EINVAL : -EIO;
      gpu->follow_wall_clock();
      const ssize_t result =
          (knobs().xe ? xe_drain : drain)(gpu->oa, static_cast<uint8_t*>(buffer), size);
      if (!gpu->oa.readable()) announce(gpu->oa);
      if (result != -EAGAIN || fcntl(fd, F_GETFL) & O_NONBLOCK) return result;
    }
    pollfd readable{fd, POLLIN, 0};
    if (poll(&readable, 1, -1) < 0) return -errno;
  }
}

void close_stream(int fd) {
  stream_fds[fd] = false;
  if (--stream_fd_count > 0) return;
  // A forked child closes its copy, which would have kept the stream open.
  if (stream->owner != getpid()) {
    close(stream->event_fd);
    return void(close(stream->lock_fd));
  }
  {
    std::lock_guard lock(stream->mutex);
    stream->closing = true;
  }
  stream->closed.notify_all();
  stream->timer.join();
  LockedGpu gpu;
  set_enabled(*gpu, false);
  close(stream->event_fd);
  close(stream->lock_fd);
  delete std::exchange(stream, nullptr);
}

}  // namespace i915_sim
