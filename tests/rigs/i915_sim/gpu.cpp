#include "gpu.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <thread>

#include "knobs.h"

namespace i915_sim {
namespace {

constexpr uint32_t reason_timer = 1 << 19, reason_context_switch = 1 << 22;
constexpr uint32_t context_valid = 1 << 16;

uint64_t scale(uint64_t value, uint64_t numerator, uint64_t denominator) {
  return static_cast<unsigned __int128>(value) * numerator / denominator;
}

void power_on(Gpu& gpu) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&gpu.mutex, &attributes);
  gpu.ticks = gpu.first_tick = knobs().clock_start;
  gpu.first_wall_ns = monotonic_ns();
  gpu.running_context = no_context;
  gpu.last_metric_set_id = 1;  // The kernel hands out ids from 2.
  gpu.counters.fill(knobs().counter_start);
  gpu.initialised = true;
}

Gpu& map_gpu() {
  const std::string path = knobs().dir + "/gpu";
  const int fd = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (fd < 0 || flock(fd, LOCK_EX) || ftruncate(fd, sizeof(Gpu))) die("cannot create " + path);
  void* memory = mmap(nullptr, sizeof(Gpu), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (memory == MAP_FAILED) die("cannot map " + path);
  Gpu& gpu = *static_cast<Gpu*>(memory);
  if (!gpu.initialised) power_on(gpu);
  flock(fd, LOCK_UN);
  close(fd);
  return gpu;
}

Gpu& shared_gpu() {
  static Gpu& gpu = map_gpu();
  return gpu;
}

bool is_every(uint64_t count, uint64_t interval) { return interval && count % interval == 0; }

}  // namespace

int64_t monotonic_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

LockedGpu::LockedGpu() : gpu_(shared_gpu()) {
  if (pthread_mutex_lock(&gpu_.mutex) == EOWNERDEAD) {
    pthread_mutex_consistent(&gpu_.mutex);
    gpu_.running_context = no_context;
  }
}

LockedGpu::~LockedGpu() { pthread_mutex_unlock(&gpu_.mutex); }

uint64_t Gpu::timestamp() const { return ticks & (UINT64_MAX >> (64 - knobs().timestamp_bits)); }

Report Gpu::report(uint32_t id, const Counters& values) const {
  Report r{};
  r[0] = id;
  r[1] = ticks;
  r[2] = running_context;
  r[3] = knobs().counter_start + core_clocks(ticks - first_tick);
  for (int i = 0; i < 36; i++) r[4 + i] = values[bank_a + i];
  for (int i = 0; i < 32; i++) r[40 + i / 4] |= (values[bank_a + i] >> 32 & 0xff) << (i % 4 * 8);
  for (int i = 0; i < 16; i++) r[48 + i] = values[bank_b + i];
  return r;
}

void Gpu::sample(uint32_t reason) {
  if (!oa.enabled || !oa.sampling) return;
  const bool timer = reason == reason_timer;
  if (timer) oa.timer_reports++;
  if (oa.tail - oa.head >= knobs().oa_buffer_reports ||
      (timer && is_every(oa.timer_reports, knobs().buffer_lost_every))) {
    oa.head = oa.tail;
    oa.buffer_lost = true;
    return;
  }
  const uint32_t valid = running_context == no_context ? 0 : context_valid;
  OaUnit::Slot& slot = oa.ring[oa.tail++ % max_oa_reports];
  slot.lost = timer && is_every(oa.timer_reports, knobs().report_lost_every);
  slot.report = report(reason | valid | frequency_ratio << 25 | frequency_ratio, counters);
  if (oa.context != no_context && oa.context != running_context) slot.report[2] = no_context;
}

void Gpu::run(const Work& work) {
  const uint64_t start = ticks, end = start + work.ticks;
  const Counters before = counters;
  if (oa.enabled && oa.period) {
    for (ticks = (start / oa.period + 1) * oa.period; ticks <= end; ticks += oa.period) {
      for (int i = 0; i < counter_count; i++)
        counters[i] = before[i] + scale(work.growth[i], ticks - start, work.ticks);
      sample(reason_timer);
    }
  }
  ticks = end;
  for (int i = 0; i < counter_count; i++) counters[i] = before[i] + work.growth[i];
}

void Gpu::switch_context(uint32_t context) {
  running_context = context;
  sample(reason_context_switch);
}

void Gpu::follow_wall_clock() {
  if (!knobs().wall_clock) return;
  const uint64_t wall = first_tick + scale(monotonic_ns() - first_wall_ns, tick_hz, 1'000'000'000);
  if (wall >= ticks)
    run({wall - ticks});
  else
    std::this_thread::sleep_for(
        std::chrono::nanoseconds(scale(ticks - wall, 1'000'000'000, tick_hz)));
}

}  // namespace i915_sim
