// Qualcomm's kgsl kernel driver, whose counters we poll.

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <vector>

#include "base/os/posix/drm.h"
#include "perf/adreno/equation.h"
#include "perf/adreno/kgsl_uapi.h"
#include "perf/adreno/poller.h"
#include "perf/adreno/system.h"

namespace drawmeter::perf::adreno {
namespace {

constexpr const char* kgsl_node = "/dev/kgsl-3d0";
constexpr const char* kgsl_switch = "/sys/class/kgsl/kgsl-3d0/perfcounter";
constexpr const char* kgsl_max_clock = "/sys/class/kgsl/kgsl-3d0/max_gpuclk";

std::string switch_remedy() { return std::string("as root, run `echo 1 > ") + kgsl_switch + "`"; }

Error kgsl_error(const std::string& action, const Error& error) {
  return cannot(action, error, is_permission_error(error) ? switch_remedy() : "see `dmesg`");
}

double kgsl_max_hz() {
  const uint64_t hertz = os::read_number(kgsl_max_clock).value_or(0);
  return hertz != 0 ? static_cast<double>(hertz) : std::nan("");
}

class KgslProbe final : public Probe {
 public:
  explicit KgslProbe(std::shared_ptr<const os::File> node) : node_(std::move(node)) {}

  ~KgslProbe() override {
    for (const uapi::KgslCounterValue& held : std::span(values_).subspan(1)) {
      uapi::KgslCounterPut request{held.group, held.countable};
      static_cast<void>(node_->ioctl(uapi::kgsl_counter_put, &request));
    }
  }

  Result<int> acquire(Countable countable) {
    uapi::KgslCounterGet request{countable.group->kgsl_id, countable.selector};
    Result<int> result = node_->ioctl(uapi::kgsl_counter_get, &request);
    if (result) values_.push_back({request.group, request.countable});
    return result;
  }

  Result<std::optional<Moment>> poll(std::span<uint64_t> totals) override {
    const uint64_t before_ns = os::now_ns(os::Clock::since_boot);
    constexpr size_t max_per_call = 100;
    for (size_t first = 0; first < values_.size(); first += max_per_call) {
      const size_t count = std::min(values_.size() - first, max_per_call);
      uapi::KgslCounterRead request{&values_[first], static_cast<uint32_t>(count)};
      const Result<int> read = node_->ioctl(uapi::kgsl_counter_read, &request);
      if (!read) return kgsl_error("read the counters", read.error());
    }
    const Moment moment{values_.front().value, os::now_ns(os::Clock::since_boot),
                        has_slept(before_ns)};
    for (size_t i = 0; i < totals.size(); ++i) totals[i] = values_[i + 1].value;
    previous_ = moment;
    return std::optional(moment);
  }

 private:
  // kgsl restores the selects by itself and counts no suspends, but one stops or resets its clock.
  bool has_slept(uint64_t before_ns) const {
    constexpr double slack_seconds = 100e-6;
    const auto ticks = static_cast<int64_t>(values_.front().value - previous_.ticks);
    const double least_seconds = static_cast<double>(before_ns - previous_.cpu_ns) / 1e9;
    return static_cast<double>(ticks) < (least_seconds * 0.99 - slack_seconds) * ticks_per_second;
  }

  const std::shared_ptr<const os::File> node_;
  // The always-on counter is the kernel's and always runs. Reading it along stamps the others.
  std::vector<uapi::KgslCounterValue> values_{{uapi::kgsl_group_always_on}};
  Moment previous_;
};

class KgslBackend final : public Backend {
 public:
  KgslBackend(os::File node, const Chip& chip)
      : node_(std::make_shared<os::File>(std::move(node))), hardware_{chip, kgsl_max_hz()} {}

  Hardware hardware() const override { return hardware_; }

  Result<std::unique_ptr<CounterStream>> start(std::span<const Slot> slots,
                                               std::chrono::nanoseconds period,
                                               FreeCounters& free) override {
    // The switch is the whole system's and would outlive a crash, so it is the user's to set.
    if (os::read_attribute(kgsl_switch).starts_with('0')) {
      return Error{"the kernel clears the counters at every switch of context", switch_remedy()};
    }
    auto probe = std::make_unique<KgslProbe>(node_);
    for (const Slot& slot : slots) {
      const Group* group = slot.countable.group;
      const Result<int> acquired = probe->acquire(slot.countable);
      if (acquired) continue;
      const Error& error = acquired.error();
      // EINVAL is a group that this kernel does not have.
      if (error.code == EBUSY || error.code == EINVAL) free[group] = slot.index - group->reserved;
      return kgsl_error("get a counter of group " + std::string(group->name), error);
    }
    return start_polling(std::move(probe), slots.size(), period);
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
