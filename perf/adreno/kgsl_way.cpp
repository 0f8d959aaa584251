#include "perf/adreno/kgsl_way.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <vector>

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

Error kgsl_error(const std::string& action, int error) {
  return {cannot(action, error), is_refusal(error) ? switch_remedy() : "see `dmesg`"};
}

double kgsl_max_hz() {
  const uint64_t hertz = number_in(kgsl_max_clock).value_or(0);
  return hertz != 0 ? static_cast<double>(hertz) : std::nan("");
}

class KgslProbe final : public Probe {
 public:
  explicit KgslProbe(std::shared_ptr<const Descriptor> node) : node_(std::move(node)) {}

  ~KgslProbe() override {
    for (const uapi::KgslCounterValue& held : std::span(values_).subspan(1)) {
      uapi::KgslCounterPut request{held.group, held.countable};
      node_->ioctl(uapi::kgsl_counter_put, &request);
    }
  }

  // Returns 0, or the error's number.
  int acquire(Countable countable) {
    uapi::KgslCounterGet request{countable.group->kgsl_id, countable.selector};
    const int result = node_->ioctl(uapi::kgsl_counter_get, &request);
    if (result == 0) values_.push_back({request.group, request.countable});
    return -result;
  }

  Result<std::optional<Moment>> look(std::span<uint64_t> totals) override {
    const uint64_t before_ns = now_ns(CLOCK_BOOTTIME);
    if (const int error = read_all()) return kgsl_error("read the counters", error);
    const Moment moment{values_.front().value, now_ns(CLOCK_BOOTTIME), has_slept(before_ns)};
    for (size_t i = 0; i < totals.size(); ++i) totals[i] = values_[i + 1].value;
    previous_ = moment;
    return std::optional(moment);
  }

 private:
  int read_all() {
    constexpr size_t most_per_call = 100;
    for (size_t first = 0; first < values_.size(); first += most_per_call) {
      const size_t count = std::min(values_.size() - first, most_per_call);
      uapi::KgslCounterRead request{&values_[first], static_cast<uint32_t>(count)};
      if (const int result = node_->ioctl(uapi::kgsl_counter_read, &request)) return -result;
    }
    return 0;
  }

  // kgsl restores the selects by itself and counts no suspends, but one stops or resets its clock.
  bool has_slept(uint64_t before_ns) const {
    constexpr double slack_seconds = 100e-6;
    const auto ticks = static_cast<int64_t>(values_.front().value - previous_.ticks);
    const double least_seconds = static_cast<double>(before_ns - previous_.cpu_ns) / 1e9;
    return static_cast<double>(ticks) < (least_seconds * 0.99 - slack_seconds) * ticks_per_second;
  }

  const std::shared_ptr<const Descriptor> node_;
  // The always-on counter is the kernel's and always runs. Reading it along stamps the others.
  std::vector<uapi::KgslCounterValue> values_{{uapi::kgsl_group_always_on}};
  Moment previous_;
};

class KgslWay final : public Way {
 public:
  KgslWay(Descriptor node, const Chip& chip)
      : node_(std::make_shared<Descriptor>(std::move(node))), hardware_{chip, kgsl_max_hz()} {}

  Hardware hardware() const override { return hardware_; }

  Result<std::unique_ptr<Feed>> start(std::span<const Slot> slots, std::chrono::nanoseconds period,
                                      Room& room) override {
    // The switch is the whole system's and would outlive a crash, so it is the user's to set.
    if (read_attribute(kgsl_switch).value_or("").starts_with('0')) {
      return Error{"the kernel clears the counters at every switch of context", switch_remedy()};
    }
    auto probe = std::make_unique<KgslProbe>(node_);
    for (const Slot& slot : slots) {
      const Group* group = slot.countable.group;
      const int error = probe->acquire(slot.countable);
      if (error == 0) continue;
      // EINVAL is a group that this kernel does not have.
      if (error == EBUSY || error == EINVAL) room[group] = slot.index - group->reserved;
      return kgsl_error("get a counter of group " + std::string(group->name), error);
    }
    return start_polling(std::move(probe), slots.size(), period);
  }

 private:
  std::shared_ptr<const Descriptor> node_;
  Hardware hardware_;
};

}  // namespace

Result<std::unique_ptr<Way>> kgsl_way() {
  Descriptor node(kgsl_node, O_RDWR);
  if (const int error = errno; !node) {
    if (error == ENOENT) return std::unique_ptr<Way>();
    return Error{cannot(std::string("open ") + kgsl_node, error),
                 "run as a user who may use the GPU"};
  }
  uapi::KgslDeviceInfo info{};
  uapi::KgslGetProperty request{uapi::kgsl_prop_device_info, &info, sizeof info};
  if (const int result = node.ioctl(uapi::kgsl_get_property, &request); result < 0) {
    return Error{cannot("identify the GPU", -result), "see `dmesg`"};
  }
  const Result<Chip> chip = identify_chip(0, info.chip_id);
  if (!chip) return chip.error();
  return std::unique_ptr<Way>(std::make_unique<KgslWay>(std::move(node), *chip));
}

}  // namespace drawmeter::perf::adreno
