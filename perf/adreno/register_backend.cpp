// The backend that reads registers through /dev/mem.
#include <algorithm>
#include <cmath>
#include <thread>
#include <utility>

#include "perf/adreno/clock_map.h"
#include "perf/adreno/equation.h"
#include "perf/adreno/msm.h"
#include "perf/adreno/msm_uapi.h"
#include "perf/adreno/poller.h"
#include "perf/adreno/registers.h"
#include "perf/adreno/select_buffer.h"

namespace drawmeter::perf::adreno {
namespace {

using std::chrono::milliseconds;

// Nothing slews it, so it keeps pace with the always-on counter.
constexpr os::Clock steady = os::Clock::unadjusted;

// msm suspends a GPU that has been idle for 66 ms. Where SYSPROF cannot forbid that, registers are
// read only this soon after a submission of ours was pending.
constexpr uint64_t surely_awake_ns = 30'000'000;

// Of a few tries, the one that the scheduler disturbed least.
std::optional<ClockPair> read_clocks(const Msm& msm) {
  std::optional<ClockPair> best;
  uint64_t quickest = UINT64_MAX;
  for (int attempt = 0; attempt < 4; ++attempt) {
    const uint64_t before = os::now_ns(steady);
    const std::optional<uint64_t> ticks = msm.param(MSM_PARAM_TIMESTAMP);
    const uint64_t took = os::now_ns(steady) - before;
    if (!ticks || took >= quickest) continue;
    quickest = took;
    best = ClockPair{before + took / 2, *ticks};
  }
  return best;
}

Error clock_error() {
  return {"this kernel does not report the GPU's always-on counter, which samples are timed by",
          "use a newer kernel"};
}

// Some kernels answer with the core's cycles, of which there are many times more.
bool reports_always_on_counter(const Msm& msm) {
  const std::optional<ClockPair> first = read_clocks(msm);
  std::this_thread::sleep_for(milliseconds(1));
  const std::optional<ClockPair> second = read_clocks(msm);
  if (!first || !second) return false;
  const double seconds = static_cast<double>(second->cpu_ns - first->cpu_ns) / 1e9;
  return static_cast<double>(second->ticks) - static_cast<double>(first->ticks) <=
         2 * seconds * ticks_per_second;
}

class RegisterProbe final : public Probe {
 public:
  RegisterProbe(std::shared_ptr<Msm> msm, Registers registers, SelectBuffer selects,
                bool kept_awake)
      : msm_(std::move(msm)),
        registers_(std::move(registers)),
        selects_(selects),
        kept_awake_(kept_awake) {}

  Result<std::optional<Moment>> poll(std::span<uint64_t> totals) override {
    const Result<bool> ready = make_ready();
    if (!ready) return ready.error();
    if (!*ready) return std::nullopt;
    if (const Result<void> synced = sync_clock(); !synced) return synced.error();
    const uint64_t cpu_ns = timed_read(totals);
    if (msm_->param(uapi::param_suspends) != suspends_) return std::nullopt;
    if (!kept_awake_) {
      if (const Result<void> submitted = submit(); !submitted) return submitted.error();
    }
    return Moment{clock_.ticks_at(cpu_ns), os::now_ns(os::Clock::since_boot),
                  std::exchange(restarted_, false)};
  }

 private:
  bool may_be_asleep() const {
    return !kept_awake_ && os::now_ns(os::Clock::since_boot) - awake_ns_ > surely_awake_ns;
  }

  Result<void> submit() {
    awake_ns_ = os::now_ns(os::Clock::since_boot);
    return selects_.submit();
  }

  // Whether the GPU is awake and counts what we selected. A suspend loses selects and counts.
  Result<bool> make_ready() {
    const std::optional<uint64_t> suspends = msm_->param(uapi::param_suspends);
    const bool suspended = suspends != suspends_ || (!suspends && may_be_asleep());
    if (suspended || !awake_ns_ || (!selecting_ && may_be_asleep())) {
      if (const Result<void> submitted = submit(); !submitted) return submitted.error();
      suspends_ = suspends;
      selecting_ = true;
      restarted_ = restarted_ || suspended;
    }
    if (selecting_) selecting_ = !selects_.has_run(milliseconds(20));
    // The program's own work is ahead of ours, and keeps the GPU awake. The next poll asks again.
    if (selecting_) awake_ns_ = os::now_ns(os::Clock::since_boot);
    return !selecting_ && !may_be_asleep();
  }

  Result<void> sync_clock() {
    if (!restarted_ && !clock_.needs_sync(os::now_ns(steady))) return {};
    const std::optional<ClockPair> pair = read_clocks(*msm_);
    if (!pair) return clock_error();
    if (restarted_) {
      clock_ = ClockMap(*pair);
    } else {
      restarted_ = !clock_.sync(*pair);
    }
    return {};
  }

  // Reads again if the thread seems to have lost the CPU midway, which would blur the time.
  uint64_t timed_read(std::span<uint64_t> totals) {
    constexpr uint64_t slack_ns = 20'000;
    constexpr uint64_t reads_to_learn_from = 3;
    for (int tries_left = 6;; --tries_left) {
      const uint64_t before = os::now_ns(steady);
      registers_.read(totals);
      const uint64_t took = os::now_ns(steady) - before;
      quickest_ns_ = std::min(quickest_ns_, took);
      const bool is_quick = ++reads_ > reads_to_learn_from && took <= 2 * quickest_ns_ + slack_ns;
      if (is_quick || tries_left == 0) return before + took / 2;
    }
  }

  const std::shared_ptr<Msm> msm_;
  const Registers registers_;
  SelectBuffer selects_;
  const bool kept_awake_;
  ClockMap clock_;
  std::optional<uint64_t> suspends_;
  uint64_t awake_ns_ = 0;
  uint64_t quickest_ns_ = UINT64_MAX;
  uint64_t reads_ = 0;
  bool selecting_ = false;
  bool restarted_ = true;
};

class RegisterBackend final : public Backend {
 public:
  explicit RegisterBackend(std::shared_ptr<Msm> msm) : msm_(std::move(msm)) {}

  Hardware hardware() const override { return msm_->hardware(); }

  // How a command buffer addresses the binning pipe's select registers is not documented.
  FreeCounters free_counters() const override {
    FreeCounters free = Backend::free_counters();
    std::erase_if(free, [](const auto& entry) { return entry.first->is_binning(); });
    return free;
  }

  std::chrono::nanoseconds longest_period() const override {
    if (msm_->param(uapi::param_suspends)) return Backend::longest_period();
    return std::chrono::nanoseconds(surely_awake_ns / 3);
  }

  Result<std::unique_ptr<CounterStream>> start(std::span<const Slot> slots,
                                               std::chrono::nanoseconds period,
                                               FreeCounters& /*free*/) override {
    Result<Registers> registers = Registers::map(slots);
    if (!registers) return registers.error();
    const Result<bool> kept_awake = msm_->keep_awake();
    if (!kept_awake) return kept_awake.error();
    if (!reports_always_on_counter(*msm_)) return clock_error();
    const Result<SelectBuffer> selects = SelectBuffer::create(msm_->node(), slots);
    if (!selects) return selects.error();
    return start_polling(
        std::make_unique<RegisterProbe>(msm_, std::move(*registers), *selects, *kept_awake),
        slots.size(), period);
  }

 private:
  std::shared_ptr<Msm> msm_;
};

}  // namespace

std::unique_ptr<Backend> make_register_backend(std::shared_ptr<Msm> msm) {
  return std::make_unique<RegisterBackend>(std::move(msm));
}

}  // namespace drawmeter::perf::adreno
