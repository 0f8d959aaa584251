// Qualcomm's driver, which hands out counters itself and selects them again after a suspend.
#include <cerrno>
#include <utility>

#include "gpu.h"
#include "kernel.h"
#include "knobs.h"
#include "workload.h"

namespace adreno_sim {
namespace {

constexpr uint32_t always_on_group = 27;

HardwareCounter* held_counter(const std::byte* request) {
  for (HardwareCounter& counter : gpu().counters) {
    if (counter.owner == Owner::client && counter.kgsl_group == u32(request, 0) &&
        counter.selector == u32(request, 4))
      return &counter;
  }
  return nullptr;
}

std::string describe(const HardwareCounter& counter) {
  return counter.block + " " + std::to_string(*counter.selector);
}

int get_property(const std::byte* request) {
  if (u32(request, 0) != 1 || u64(request, 16) != 40) return complain("an unknown property");
  memset(pointer(request, 8), 0, 40);
  set_field(pointer(request, 8), 4, static_cast<uint32_t>(knobs().chip_id));
  return 0;
}

int hold_clock(const std::byte* request, bool held) {
  if (u32(request, 4) != 0 || std::exchange(gpu().clock_held, held) == held)
    return complain("the always-on counter is asked for or released wrongly");
  note(held ? "get ALWAYSON 0" : "put ALWAYSON 0");
  return 0;
}

int get_counter(std::byte* request) {
  if (u32(request, 0) == always_on_group) return hold_clock(request, true);
  if (held_counter(request)) return complain("a countable is asked for twice");
  int error = -EINVAL;
  for (HardwareCounter& counter : gpu().counters) {
    if (counter.kgsl_group != u32(request, 0)) continue;
    error = -EBUSY;
    if (counter.owner != Owner::nobody) continue;
    counter.owner = Owner::client;
    counter.selector = u32(request, 4);
    set_field(request, 8, counter.low_register);
    set_field(request, 12, counter.low_register + 1);
    note("get " + describe(counter));
    return 0;
  }
  return error;
}

int put_counter(const std::byte* request) {
  if (u32(request, 0) == always_on_group) return hold_clock(request, false);
  HardwareCounter* counter = held_counter(request);
  if (!counter) return complain("a counter is released that is not held");
  note("put " + describe(*counter));
  counter->owner = Owner::nobody;
  counter->selector.reset();
  return 0;
}

int read_counters(const std::byte* request) {
  if (is_denied("read")) return -EPERM;
  if (u32(request, 8) == 0 || u32(request, 8) > 100) return complain("too many counters are read");
  static uint64_t last_read = gpu().now();
  const uint64_t idle_ms =
      (gpu().now() - std::exchange(last_read, gpu().now())) * 1000 / ticks_per_second;
  if (knobs().idle_ms != 0 && idle_ms >= knobs().idle_ms) {
    gpu().sleeps_from = gpu().always_on();  // The shortest of sleeps.
    gpu().suspend();
  }
  gpu().count_look();
  gpu().wake();
  gpu().sleeps_from = gpu().always_on();
  for (size_t i = 0; i < u32(request, 8); i++) {
    std::byte* entry = pointer(request, 0) + 16 * i;
    const HardwareCounter* counter = held_counter(entry);
    const bool is_clock = u64(entry, 0) == always_on_group && gpu().clock_held;
    // What nobody holds reads 0, with no error.
    const uint64_t value = counter ? counter->value : 0;
    set_field(entry, 8, is_clock ? gpu().always_on() + gpu().clock_offset : value);
  }
  return 0;
}

}  // namespace

int kgsl_ioctl(int fd, unsigned long request, std::byte* argument) {
  gpu().run_until(Gpu::real_time());
  switch (request) {
    case 0xc0180902:
      return get_property(argument);
    case 0xc0140938:
      return get_counter(argument);
    case 0x40100939:
      return put_counter(argument);
    case 0xc018093b:
      return read_counters(argument);
    default:
      return kgsl_submission_ioctl(fd, request, argument);
  }
}

}  // namespace adreno_sim
