// Qualcomm's kgsl kernel driver, whose counters we poll.

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <utility>
#include <vector>

#include "base/os/posix/drm.h"
#include "perf/adreno/equation.h"
#include "perf/adreno/kgsl_clock.h"
#include "perf/adreno/kgsl_uapi.h"
#include "perf/adreno/poller.h"
#include "perf/adreno/system.h"

namespace drawmeter::perf::adreno {
namespace {

constexpr const char* kgsl_node = "/dev/kgsl-3d0";
constexpr const char* kgsl_switch = "/sys/class/kgsl/kgsl-3d0/perfcounter";
constexpr const char* kgsl_clocks = "/sys/class/kgsl/kgsl-3d0/gpu_available_frequencies";

// kgsl suspends a GPU that has been idle and unread for 80 ms.
constexpr uint64_t kgsl_awake_ns = 60'000'000;

std::string switch_remedy() { return std::string("as root, run `echo 1 > ") + kgsl_switch + "`"; }

Error kgsl_error(const std::string& action, const Error& error) {
  return cannot(action, error, is_permission_error(error) ? switch_remedy() : "see `dmesg`");
}

// Not max_gpuclk, which is the cap that the device's temperature sets for now.
double kgsl_max_hz() {
  const std::string list = os::read_attribute(kgsl_clocks) + " ";
  uint64_t highest = 0;
  for (size_t start = 0, end = 0; (end = list.find_first_of(" \n", start)) != list.npos;
       start = end + 1) {
    highest =
        std::max(highest, parse_number<uint64_t>(list.substr(start, end - start)).value_or(0));
  }
  return highest != 0 ? static_cast<double>(highest) : std::nan("");
}

class KgslProbe final : public Probe {
 public:
  explicit KgslProbe(std::shared_ptr<const os::File> node) : node_(std::move(node)) {}

  ~KgslProbe() override {
    for (const uapi::KgslCounterValue& held : values_) {
      uapi::KgslCounterPut request{held.group, held.countable};
      static_cast<void>(node_->ioctl(uapi::kgsl_counter_put, &request));
    }
  }

  // The first must be the always-on counter, which stamps the others.
  Result<int> acquire(uint32_t group, uint32_t selector) {
    uapi::KgslCounterGet request{group, selector};
    Result<int> result = node_->ioctl(uapi::kgsl_counter_get, &request);
    if (result) values_.push_back({group, selector});
    return result;
  }

  // After an error, the moments keep the kernel's offset.
  Result<void> match_queries_clock() {
    Result<KgslClock> clock = KgslClock::create(*node_);
    if (!clock) return clock.error();
    if (Result<void> measured = measure_offset(*clock); !measured) return measured;
    clock_ = std::move(*clock);
    return {};
  }

  Result<std::optional<Moment>> poll(std::span<uint64_t> totals) override {
    Result<void> done = read(values_.size());
    if (done && needs_offset()) {
      // If the GPU is too busy for the submission, the next poll tries again.
      if (!measure_offset(*clock_)) return std::nullopt;
      done = read(values_.size());
    }
    if (!done) return done.error();
    if (needs_offset()) return std::nullopt;
    for (size_t i = 0; i < totals.size(); ++i) totals[i] = values_[i + 1].value;
    return Moment{last_.ticks - offset_, last_.after_ns, std::exchange(restarted_, false)};
  }

 private:
  struct Reading {
    uint64_t before_ns, ticks, after_ns;
  };

  bool needs_offset() const { return clock_ && offset_is_stale_; }

  Result<void> read(size_t count) {
    constexpr size_t max_per_call = 100;
    const uint64_t before_ns = os::now_ns(os::Clock::since_boot);
    for (size_t first = 0; first < count; first += max_per_call) {
      uapi::KgslCounterRead request{&values_[first],
                                    static_cast<uint32_t>(std::min(count - first, max_per_call))};
      const Result<int> read = node_->ioctl(uapi::kgsl_counter_read, &request);
      if (!read) return kgsl_error("read the counters", read.error());
    }
    const Reading reading{before_ns, values_.front().value, os::now_ns(os::Clock::since_boot)};
    if (last_.after_ns != 0 && has_slept(last_, reading)) {
      restarted_ = offset_is_stale_ = true;
      // Until it is measured, the CPU's clock bridges the gap.
      offset_ += reading.ticks - ClockMap({last_.after_ns, last_.ticks}).ticks_at(reading.after_ns);
    }
    // A short sleep moves the offset too, and leaves the counter's own reading almost unchanged.
    if (reading.after_ns - std::exchange(awake_ns_, before_ns) > kgsl_awake_ns)
      offset_is_stale_ = true;
    last_ = reading;
    return {};
  }

  // kgsl restores the selects by itself and counts no suspends. But one stops or resets its clock,
  // and on an a6xx adds to the offset, so the clock no longer agrees with the CPU's.
  static bool has_slept(const Reading& from, const Reading& to) {
    constexpr double slack_ns = 100'000;
    const double ns =
        static_cast<double>(static_cast<int64_t>(to.ticks - from.ticks)) * 1e9 / ticks_per_second;
    return ns < static_cast<double>(to.before_ns - from.after_ns) * 0.99 - slack_ns ||
           ns > static_cast<double>(to.after_ns - from.before_ns) * 1.01 + slack_ns;
  }

  // It is right to within half of the quickest read. It stays stale if the GPU sleeps meanwhile.
  Result<void> measure_offset(KgslClock& clock) {
    if (Result<void> done = read(1); !done) return done;
    const Result<ClockPair> raw = clock.read();
    if (!raw) return raw.error();
    awake_ns_ = os::now_ns(os::Clock::since_boot);
    offset_is_stale_ = false;
    uint64_t offset = 0, quickest_ns = UINT64_MAX;
    for (int attempt = 0; attempt < 8; ++attempt) {
      const uint64_t before_ns = os::now_ns(os::Clock::time_of_day);
      if (Result<void> done = read(1); !done || offset_is_stale_) return done;
      const uint64_t took_ns = os::now_ns(os::Clock::time_of_day) - before_ns;
      if (took_ns >= quickest_ns) continue;
      quickest_ns = took_ns;
      offset = last_.ticks - ClockMap(*raw).ticks_at(before_ns + took_ns / 2);
    }
    // A sleep adds at least the time for which the GPU was awake, so less than this is our error.
    const auto is_near = [offset](uint64_t other) {
      return std::abs(static_cast<double>(static_cast<int64_t>(offset - other))) <
             ticks_per_second / 1000;
    };
    restarted_ = restarted_ || !is_near(offset_);
    if (restarted_) offset_ = is_near(0) ? 0 : offset;
    return {};
  }

  const std::shared_ptr<const os::File> node_;
  std::vector<uapi::KgslCounterValue> values_;
  std::optional<KgslClock> clock_;
  Reading last_{};
  uint64_t awake_ns_ = 0;
  uint64_t offset_ = 0;  // The counter less the queries' clock.
  bool offset_is_stale_ = true;
  bool restarted_ = false;
};

class KgslBackend final : public Backend {
 public:
  KgslBackend(os::File node, const Chip& chip)
      : node_(std::make_shared<os::File>(std::move(node))), hardware_{chip, kgsl_max_hz()} {}

  Hardware hardware() const override { return hardware_; }
  FreeCounters free_counters() const override {
    return unreserved_counters(hardware_.chip.generation, /*on_kgsl=*/true);
  }
  // With a longer one, every sample of an idle GPU would be a gap.
  std::chrono::nanoseconds longest_period() const override {
    return std::chrono::nanoseconds(kgsl_awake_ns / 2);
  }

  Result<std::unique_ptr<CounterStream>> start(std::span<const Slot> slots,
                                               std::chrono::nanoseconds period,
                                               FreeCounters& free) override {
    // The switch is the whole system's and would outlive a crash, so it is the user's to set.
    if (os::read_attribute(kgsl_switch).starts_with('0')) {
      return Error{"the kernel clears the counters at every switch of context", switch_remedy()};
    }
    auto probe = std::make_unique<KgslProbe>(node_);
    // What nobody holds reads 0.
    const Result<int> clock = probe->acquire(uapi::kgsl_group_always_on, 0);
    if (!clock) return kgsl_error("get the always-on counter", clock.error());
    for (const Slot& slot : slots) {
      const Group* group = slot.countable.group;
      const Result<int> acquired = probe->acquire(group->kgsl_id, slot.countable.selector);
      if (acquired) continue;
      const Error& error = acquired.error();
      // EINVAL is a group that this kernel does not have.
      if (error.code == EBUSY || error.code == EINVAL) free[group] = slot.index - group->reserved;
      return kgsl_error("get a counter of group " + std::string(group->name), error);
    }
    const Result<void> matched = probe->match_queries_clock();
    Result<std::unique_ptr<CounterStream>> stream =
        start_polling(std::move(probe), slots.size(), period);
    if (stream && !matched) (*stream)->unknown_offset = matched.error();
    return stream;
  }

 private:
  std::shared_ptr<const os::File> node_;
  Hardware hardware_;
};

}  // namespace

Result<std::unique_ptr<Backend>> make_kgsl_backend() {
  Result<os::File> node = os::File::open(kgsl_node, os::File::reading | os::File::writing);
  if (!node && node.error().code == ENOENT) return nullptr;
  if (!node) {
    return cannot(std::string("open ") + kgsl_node, node.error(),
                  "run as a user who may use the GPU");
  }
  uapi::KgslDeviceInfo info{};
  uapi::KgslGetProperty request{uapi::kgsl_prop_device_info, &info, sizeof info};
  const Result<int> asked = node->ioctl(uapi::kgsl_get_property, &request);
  if (!asked) return cannot("identify the GPU", asked.error());
  const Result<Chip> chip = identify_chip(0, info.chip_id);
  if (!chip) return chip.error();
  return std::make_unique<KgslBackend>(std::move(*node), *chip);
}

}  // namespace drawmeter::perf::adreno
