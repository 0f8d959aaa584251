#include "gpu.h"

#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <utility>

#include "knobs.h"
#include "workload.h"

namespace adreno_sim {
namespace {

struct Block {
  const char* name;
  uint32_t counters, kgsl_group;
  uint32_t a630_select, a740_select;
};

// In the order of their counters' registers, which follow one another from 0x400 on an a630 and
// from 0x300 on an a740.
constexpr Block blocks[] = {
    {"CP", 14, 0, 0x8d0, 0x8d0},    {"RBBM", 4, 1, 0x507, 0x507},   {"PC", 8, 2, 0x9e34, 0x9e42},
    {"VFD", 8, 3, 0xa610, 0xa610},  {"HLSQ", 6, 4, 0xbe10, 0xae60}, {"VPC", 6, 5, 0x9604, 0x960b},
    {"CCU", 5, 24, 0x8e18, 0x8e18}, {"TSE", 4, 6, 0x8610, 0x8610},  {"RAS", 4, 7, 0x8614, 0x8614},
    {"UCHE", 12, 8, 0xe1c, 0xe1c},  {"TP", 12, 9, 0xb610, 0xb610},  {"SP", 24, 10, 0xae10, 0xae80},
    {"RB", 8, 11, 0x8e10, 0x8e10},  {"VSC", 2, 23, 0xcd8, 0xcd8},   {"LRZ", 4, 25, 0x8618, 0x8618},
    {"CMP", 4, 26, 0x8e2c, 0x8e2c}, {"UFC", 4, 43, 0, 0x8e30},
};

// Only the kernel reaches these, so they have no registers here.
constexpr Block hidden_blocks[] = {
    {"BV_CP", 7, 44},  {"BV_PC", 8, 45},  {"BV_VFD", 8, 46},  {"BV_VPC", 6, 47},
    {"BV_TP", 6, 48},  {"BV_SP", 12, 49}, {"BV_UFC", 2, 50},  {"BV_TSE", 4, 51},
    {"BV_RAS", 4, 52}, {"BV_LRZ", 4, 53}, {"BV_HLSQ", 6, 54}, {"GBIF", 4, 13},
};

Owner first_owner(std::string_view block, uint32_t index, uint32_t counters) {
  if (index == 0 && (block == "CP" || (block == "SP" && !knobs().a740))) return Owner::kernel;
  const bool busy = block == knobs().busy_group && counters - index <= knobs().busy_counters;
  return busy ? Owner::other_profiler : Owner::nobody;
}

uint64_t rate_of(std::string_view block, uint32_t selector) {
  const bool binning = block.starts_with("BV_");
  if (binning) block.remove_prefix(3);
  for (const Activity& activity : workload) {
    const int its_selector = knobs().a740 ? activity.a740_selector : activity.a630_selector;
    if (its_selector == static_cast<int>(selector) && activity.block == block)
      return binning ? activity.binning_rate : activity.rate;
  }
  return unlisted_rate + selector;
}

}  // namespace

Gpu::Gpu() : clock_offset(knobs().clock_offset) {
  uint32_t low = knobs().a740 ? 0x300 : 0x400;
  const auto add = [&](const Block& block, uint32_t select) {
    for (uint32_t i = 0; i < block.counters; i++, low += 2) {
      // Totals begin just short of 2^32, so that every one soon needs its high half.
      counters.push_back({block.name,
                          block.kgsl_group,
                          select ? select + i : 0,
                          select ? low : 0,
                          first_owner(block.name, i, block.counters),
                          {},
                          0xffff'0000});
    }
  };
  for (const Block& block : blocks) {
    if (const uint32_t select = knobs().a740 ? block.a740_select : block.a630_select)
      add(block, select);
  }
  for (const Block& block : hidden_blocks) {
    if (knobs().a740) add(block, 0);
  }
}

// Twelve ticks are a whole number of nanoseconds.
uint64_t Gpu::real_time() {
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  return now.count() / 625 * 12;
}

void Gpu::run_until(uint64_t time) {
  if (time <= now_) return;
  const uint64_t ticks = time - now_;
  const uint64_t busy = knobs().always_busy ? ticks : busy_ticks_until(time);
  now_ = time;
  if (!awake_) return;
  for (HardwareCounter& counter : counters) {
    if (!counter.selector) continue;
    const bool is_clock = *counter.selector == 0 && counter.block == "CP";
    if (std::exchange(counter.rated, counter.selector) != counter.selector)
      counter.rate = rate_of(counter.block, *counter.selector);
    counter.value += (is_clock ? ticks : busy) * counter.rate;
  }
  publish();
}

uint64_t Gpu::busy_ticks_until(uint64_t time) const {
  uint64_t ticks = 0;
  for (const Batch& batch : batches)
    ticks += std::clamp(time, batch.start, batch.end) - std::clamp(now_, batch.start, batch.end);
  return ticks;
}

void Gpu::wake() {
  if (awake_) return;
  awake_ = true;
  if (clock_restarts_) clock_zero_ = now_;
  publish();
  if (!view_.empty()) mprotect(view_.data(), view_.size(), PROT_READ);
}

bool Gpu::count_look() {
  // An open stream stops that as SYSPROF does.
  if (++looks_ % 3 == 0 && knobs().kernel == Kernel::sysprof && sysprof == 0) {
    for (HardwareCounter& counter : counters) counter.value = 0;
  }
  if (looks_ != knobs().suspend_after) return false;
  suspend();
  if (!view_.empty()) mprotect(view_.data(), view_.size(), PROT_NONE);
  return true;
}

void Gpu::suspend() {
  note("suspend");
  // It adds what a read gives, which has the offset in it already.
  if (clock_held && !knobs().a740) clock_offset += sleeps_from + clock_offset;
  awake_ = false;
  suspends_++;
  clock_restarts_ = knobs().clock_restarts;
  // Totals come back higher than they were, so that nothing but the proper sign gives it away.
  for (HardwareCounter& counter : counters) {
    counter.value += uint64_t{1} << 40;
    if (counter.owner != Owner::client) counter.selector.reset();
  }
}

void Gpu::write_register(uint32_t reg, uint32_t value) {
  for (HardwareCounter& counter : counters) {
    if (reg == 0 || counter.select_register != reg) continue;
    if (counter.owner == Owner::kernel) complain("a write to the kernel's own counter");
    counter.selector = value;
    return;
  }
  complain("a write to register " + std::to_string(reg) + ", which selects nothing");
}

void Gpu::expose(std::span<uint32_t> file, std::span<std::byte> view) {
  file_ = file;
  view_ = view;
  publish();
  if (!awake_) mprotect(view.data(), view.size(), PROT_NONE);
}

void Gpu::forget_view(const void* start) {
  if (start == view_.data()) view_ = {};
}

void Gpu::publish() {
  if (file_.empty()) return;
  for (const HardwareCounter& counter : counters) {
    if (counter.low_register) memcpy(&file_[counter.low_register], &counter.value, 8);
  }
}

// Never destroyed: programs make calls from exit handlers.
Gpu& gpu() {
  static Gpu* instance = new Gpu;
  return *instance;
}

}  // namespace adreno_sim
