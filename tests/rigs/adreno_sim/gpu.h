// The hardware: counters, the always-on clock, and power.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace adreno_sim {

inline constexpr uint64_t registers_base = 0x500'0000, registers_size = 0x4'0000;

enum class Owner : uint8_t { nobody, kernel, other_profiler, client };

struct HardwareCounter {
  std::string block;
  uint32_t kgsl_group;
  uint32_t select_register, low_register;
  Owner owner;
  std::optional<uint32_t> selector;
  uint64_t value = 0;
  std::optional<uint32_t> rated;  // The selector that `rate` was looked up for.
  uint64_t rate = 0;
};

struct Batch {
  uint64_t start, end;
};

class Gpu {
 public:
  Gpu();

  std::vector<HardwareCounter> counters;
  std::vector<Batch> batches;
  uint64_t sysprof = 0;
  // kgsl's always-on counter: whether it is held, and what the kernel adds to the register.
  bool clock_held = false;
  uint64_t clock_offset;
  uint64_t sleeps_from = 0;  // The register's value when the next suspend begins.

  // In ticks of the world, which never stop or start anew.
  uint64_t now() const { return now_; }
  static uint64_t real_time();
  // Counts until then.
  void run_until(uint64_t time);

  uint64_t always_on() const { return now_ - clock_zero_; }
  bool awake() const { return awake_; }
  uint64_t suspends() const { return suspends_; }
  void suspend();
  void wake();

  // Notes that software has looked at the counters, which is when things happen to them: a switch
  // of process, or the suspend. Returns whether it suspended.
  bool count_look();

  void write_register(uint32_t reg, uint32_t value);
  // Keeps the counters in the stand-in for /dev/mem. `view` faults while the GPU has no power.
  void expose(std::span<uint32_t> file, std::span<std::byte> view);
  void forget_view(const void* start);

 private:
  uint64_t busy_ticks_until(uint64_t time) const;
  void publish();

  uint64_t now_ = real_time();
  uint64_t clock_zero_ = 0;
  uint64_t looks_ = 0;
  uint64_t suspends_ = 7;
  bool awake_ = false;
  bool clock_restarts_ = false;
  std::span<uint32_t> file_;
  std::span<std::byte> view_;
};

Gpu& gpu();

}  // namespace adreno_sim
