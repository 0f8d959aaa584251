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
constexpr uint32_t reason_clock_ratio = 1 << 24;

constexpr Chip chips[] = {
    {0x1616, 80, 3, 8},    // Broadwell GT2
    {0x1912, 90, 3, 8},    // Skylake GT2
    {0x8a52, 110, 8, 8},   // Ice Lake GT2
    {0x9a49, 120, 6, 16},  // Tiger Lake GT2
    {0x7d45, 125, 4, 16},  // Meteor Lake GT2
    {0x64a0, 200, 8, 8},   // Lunar Lake
    {0xb080, 300, 12, 8},  // Panther Lake
    {0xd750, 350, 12, 8},  // Nova Lake
};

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
  gpu.frequency_ratio = full_frequency_ratio;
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

const Chip& chip() {
  for (const Chip& known : chips)
    if (known.pci_id == knobs().pci_id) return known;
  die("I915_SIM_PCI_ID names no chip of README.md");
}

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

Snapshot Gpu::snapshot(uint32_t id, const Counters& values) const {
  return {id, running_context, ticks, knobs().counter_start + core_clocks(ticks - first_tick),
          values};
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
  const bool gen8 = chip().version == 80;
  const uint32_t valid = running_context == no_context ? 0 : 1 << (gen8 ? 25 : 16);
  const bool tells_slices = !gen8 && chip().version < 120;
  OaUnit::Slot& slot = oa.ring[oa.tail++ % max_oa_reports];
  slot.lost = timer && is_every(oa.timer_reports, knobs().report_lost_every);
  const uint32_t ratios = frequency_ratio | (tells_slices ? frequency_ratio << 25 : 0);
  slot.snapshot = snapshot(reason | valid | ratios, counters);
  if (oa.context != no_context && oa.context != running_context) slot.snapshot.context = no_context;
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

void Gpu::halve_frequency() {
  frequency_ratio /= 2;
  sample(reason_clock_ratio);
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
