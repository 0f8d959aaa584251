// msm's PERFCNTR_CONFIG stream. Its descriptor is a timer, so that poll() and O_NONBLOCK work, and
// the samples that are due are taken when it is read.
#include <fcntl.h>
#include <sys/timerfd.h>

#include <algorithm>
#include <cerrno>
#include <set>
#include <utility>

#include "gpu.h"
#include "kernel.h"
#include "knobs.h"

namespace adreno_sim {
namespace {

struct Stream {
  std::vector<HardwareCounter*> counters;
  uint64_t period_ticks, due;
  std::vector<std::byte> fifo;
  uint64_t written = 0, taken = 0, suspends = 0;
  uint32_t seqno = 0;
  bool refilled = false;
};

Stream* stream = nullptr;

using Choices = std::vector<std::pair<HardwareCounter*, uint32_t>>;

// The stream takes the highest counters of a group.
int choose_counters(std::byte* group, bool update, Choices& choices) {
  const std::string name(reinterpret_cast<char*>(group),
                         strnlen(reinterpret_cast<char*>(group), 16));
  std::vector<HardwareCounter*> free;
  uint32_t offered = 0;
  for (HardwareCounter& counter : gpu().counters) {
    if (counter.block != name || counter.owner == Owner::kernel) continue;
    offered++;
    if (counter.owner == Owner::nobody) free.push_back(&counter);
  }
  const uint32_t wanted = u32(group, 16);
  if (wanted == 0 || wanted > offered || u32(group, 20) || name == "GBIF" ||
      (name == "RBBM" && !knobs().a740))
    return complain("group '" + name + "' cannot give " + std::to_string(wanted) + " counters");
  if (wanted > free.size()) {
    if (update) set_field(group, 16, static_cast<uint32_t>(free.size()));
    return -E2BIG;
  }
  for (uint32_t i = 0; i < wanted; i++)
    choices.emplace_back(free[free.size() - 1 - i], u32(pointer(group, 24), 4 * i));
  return 0;
}

int open_stream(const Choices& choices, uint64_t period_ns, uint32_t shift) {
  const int fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
  if (fd < 0) return -errno;
  const timespec period{static_cast<time_t>(period_ns / 1'000'000'000),
                        static_cast<long>(period_ns % 1'000'000'000)};
  const itimerspec timer{period, period};
  timerfd_settime(fd, 0, &timer, nullptr);
  gpu().run_until(Gpu::real_time());
  gpu().wake();
  stream =
      new Stream{.period_ticks = std::max<uint64_t>(period_ns * 12 / 625, 1), .due = gpu().now()};
  stream->fifo.resize(size_t{1} << std::min<uint64_t>(shift, knobs().fifo_shift));
  for (const auto& [counter, selector] : choices) {
    counter->owner = Owner::client;
    counter->selector = selector;
    stream->counters.push_back(counter);
  }
  note("stream opened");
  return adopt(fd, File::stream);
}

void push_sample() {
  if (std::exchange(stream->suspends, gpu().suspends()) != gpu().suspends()) stream->seqno = 0;
  std::vector<uint64_t> words{gpu().always_on(), stream->seqno++};
  for (const HardwareCounter* counter : stream->counters) words.push_back(counter->value);
  const auto bytes = std::as_bytes(std::span(words));
  if (stream->written - stream->taken + bytes.size() >= stream->fifo.size()) {
    // Until it is read, every sample would be dropped as this one is.
    stream->seqno = 0;
    stream->due = Gpu::real_time();
    return;
  }
  for (const std::byte byte : bytes) stream->fifo[stream->written++ % stream->fifo.size()] = byte;
}

}  // namespace

void take_due_samples() {
  if (!stream) return;
  for (const uint64_t now = Gpu::real_time(); stream->due <= now;) {
    gpu().run_until(stream->due);
    gpu().wake();
    constexpr uint64_t sleep_ticks = 96'000;
    const bool suspended = gpu().count_look();
    if (!suspended) push_sample();
    stream->due += suspended ? sleep_ticks : stream->period_ticks;
  }
}

int configure_stream(std::byte* config) {
  const uint32_t flags = u32(config, 0), groups = u32(config, 4), shift = u32(config, 24);
  if (flags == 0 && groups == 0) return 0;
  if (!(flags & 1) || flags > 3 || u32(config, 28) != 32 || u64(config, 16) == 0 || shift > 27)
    return complain("a malformed PERFCNTR_CONFIG");
  if (is_denied("perfmon")) return -EPERM;
  if (stream || is_denied("stream")) return -EBUSY;
  Choices choices;
  std::set<std::string> names;
  for (size_t i = 0; i < groups; i++) {
    std::byte* group = pointer(config, 8) + 32 * i;
    if (!names.emplace(reinterpret_cast<char*>(group), 16).second)
      return complain("a repeated group");
    if (const int error = choose_counters(group, flags & 2, choices)) return error;
  }
  if (size_t{1} << shift <= 16 + 8 * choices.size()) return complain("a FIFO that is too small");
  if (shift > knobs().free_memory_shift) return -ENOMEM;
  return open_stream(choices, u64(config, 16), shift);
}

ssize_t read_stream(int fd, void* buffer, size_t size) {
  if (!(fcntl(fd, F_GETFL) & O_NONBLOCK)) return complain("a read of the stream that could block");

  // A reader that has emptied the FIFO is told so, however slowly this simulation runs.
  if (stream->written == stream->taken) {
    if (std::exchange(stream->refilled, false)) return -EAGAIN;
    take_due_samples();
    stream->refilled = stream->written != stream->taken;
  }
  const size_t start = stream->taken % stream->fifo.size();
  constexpr size_t most = 1000;  // No multiple of a sample, so that reads often end inside one.
  size = std::min({size, most, stream->written - stream->taken, stream->fifo.size() - start});
  memcpy(buffer, &stream->fifo[start], size);
  stream->taken += size;
  return size ? static_cast<ssize_t>(size) : -EAGAIN;
}

void close_stream() {
  for (HardwareCounter* counter : stream->counters) {
    counter->owner = Owner::nobody;
    counter->selector.reset();
  }
  delete std::exchange(stream, nullptr);
  note("stream closed");
}

}  // namespace adreno_sim
