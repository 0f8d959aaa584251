#include "perf/intel/oa.h"

#include <algorithm>
#include <cerrno>

#include "perf/intel/builtin.h"
#include "perf/intel/decoder.h"
#include "perf/messages.h"

namespace drawmeter::perf::intel {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

// The periods that a GPU can sample at, each named by its exponent.
class Periods {
 public:
  explicit Periods(const Chip& chip) : hz_(chip.report_hz()) {
    // Any faster, and the kernel's buffer would fill between two reads.
    least_ = at_least(1us);
    // A row waits for the next report, and no counter may wrap twice between two. The fastest are
    // those that sum two events a cycle over all execution units.
    const double range = chip.generation() == Generation::haswell ? 0x1p32 : 0x1p40;
    const double per_ns =
        2e-9 * chip.topology.eu_count() * std::max<uint64_t>(chip.max_hz, 1'000'000'000);
    most_ = at_most(std::min<nanoseconds>(50ms, nanoseconds(static_cast<int64_t>(range / per_ns))));
  }

  nanoseconds of(uint32_t exponent) const {
    return nanoseconds(((2ull << exponent) * 1'000'000'000 + hz_ - 1) / hz_);
  }
  uint32_t at_least(nanoseconds period) const {
    uint32_t exponent = 1;  // To xe, 0 means no period.
    while (exponent < 31 && of(exponent) < period) ++exponent;
    return exponent;
  }
  uint32_t at_most(nanoseconds period) const { return std::max(at_least(period + 1ns), 2u) - 1; }
  uint32_t nearest(nanoseconds period) const {
    return std::max(least_, std::min(at_most(period), most_));
  }

 private:
  uint64_t hz_;
  uint32_t least_;
  uint32_t most_;
};

// A configuration is needed only to open a stream, which then keeps it alive. So we take ours out
// at once, and not even a kill leaves it behind.
class LoadedConfig {
 public:
  LoadedConfig(Kernel& kernel, const Plan& plan)
      : kernel_(kernel), added_(kernel.add_config(plan.uuid, plan.registers)), id_(added_) {
    if (added_ != -EADDRINUSE) return;
    if (const std::optional<uint64_t> id = kernel.find_config(plan.uuid)) id_ = *id;
  }
  ~LoadedConfig() {
    if (added_ >= 0) kernel_.remove_config(added_);
  }
  LoadedConfig(const LoadedConfig&) = delete;
  LoadedConfig& operator=(const LoadedConfig&) = delete;

  // Or -errno.
  int64_t id() const { return id_; }

 private:
  Kernel& kernel_;
  const int added_;
  int64_t id_;
};

class OaSampler final : public Sampler {
 public:
  OaSampler(std::unique_ptr<Kernel> kernel, Plan plan)
      : kernel_(std::move(kernel)),
        plan_(std::move(plan)),
        periods_(kernel_->chip()),
        decoder_(kernel_->chip(), plan_.slots) {}

  ~OaSampler() override {
    // IGT's reader aborts unless the last reading is later than the last report.
    if (const std::optional<uint64_t> ticks = recording_ ? kernel_->read_clock() : std::nullopt) {
      recording_->add_clocks({*ticks + 1, static_cast<uint64_t>(now().count())});
    }
  }

  std::optional<Error> open(nanoseconds period, std::vector<Error>& notices) {
    const LoadedConfig config(*kernel_, plan_);
    if (config.id() < 0) {
      return kernel_->explain(-config.id(), "load the set " + shown(plan_.set_name));
    }
    origin_ = read_clocks();
    if (!origin_) return Error{"cannot read the GPU's clock", "try a newer kernel"};
    exponent_ = periods_.nearest(period);
    int stream = kernel_->open_stream(config.id(), exponent_);
    std::string remedy;
    if (stream == -EACCES && keep_to_rate_limit()) {
      stream = kernel_->open_stream(config.id(), exponent_);
      remedy = "for a shorter one, raise the sysctl dev.i915.oa_max_sample_rate";
    }
    if (stream < 0) return kernel_->explain(-stream, "open the OA stream");
    stream_.emplace(stream);
    if (const std::optional<Error> slowdown = kernel_->slowdown()) notices.push_back(*slowdown);
    if (this->period() > period) {
      const std::string length = std::to_string(this->period().count());
      notices.push_back({"the period is " + length + " ns, the shortest allowed", remedy});
    }
    return std::nullopt;
  }

  void record_to(RecordingWriter::Output output) {
    // IGT's reader knows a set only by its name, and the built-in one is a part of RenderBasic.
    const std::string name = plan_.uuid == builtin_uuid ? "RenderBasic" : plan_.set_name;
    recording_.emplace(RecordingHeader{kernel_->chip(), name, plan_.uuid}, std::move(output));
    recording_->add_clocks(*origin_);
  }

  const Layout& layout() const override { return plan_.layout; }
  bool follows_time(size_t raw) const override { return decoder_.follows_time(raw); }
  SampleClock clock() const override {
    return {1e9 / kernel_->chip().timestamp_hz, kernel_->chip().timestamp_bits, origin_};
  }
  nanoseconds period() const override { return periods_.of(exponent_); }

  std::optional<Error> read(const Sink& sink) override {
    bool sound = true;
    const RecordSink take = [&](const Record& record) {
      if (record.type == record_type::buffer_lost) read_clocks();
      if (recording_) recording_->add(record);
      sound = sound && decoder_.take(record, sink);
    };
    // Enough for all that the kernel can hold, and yet an end if reports come as fast as we read.
    constexpr int most_reads = 300;
    int result = 1;
    for (int reads = 0; result > 0 && sound && reads < most_reads; ++reads) {
      result = kernel_->read_stream(*stream_, buffer_, take);
    }
    if (!sound) result = -EBADMSG;
    if (result < 0) return kernel_->explain(-result, "read the OA stream");
    if (now() >= clocks_read_ + 1s) read_clocks();
    return std::nullopt;
  }

 private:
  static nanoseconds now() { return std::chrono::steady_clock::now().time_since_epoch(); }

  // Returns whether that changes the period.
  bool keep_to_rate_limit() {
    const uint64_t limit = kernel_->rate_limit().value_or(0);
    if (limit == 0) return false;
    const uint32_t least = periods_.at_least(nanoseconds(1s) / limit);
    return std::exchange(exponent_, std::max(exponent_, least)) < least;
  }

  std::optional<SampleClock::Origin> read_clocks() {
    const std::optional<uint64_t> ticks = kernel_->read_clock();
    if (!ticks) return std::nullopt;
    clocks_read_ = now();
    const SampleClock::Origin clocks{*ticks, static_cast<uint64_t>(clocks_read_.count())};
    decoder_.clock_was(*ticks);
    if (recording_) recording_->add_clocks(clocks);
    return clocks;
  }

  const std::unique_ptr<Kernel> kernel_;
  const Plan plan_;
  const Periods periods_;
  Decoder decoder_;
  std::optional<Descriptor> stream_;
  std::optional<RecordingWriter> recording_;
  std::vector<std::byte> buffer_ = std::vector<std::byte>(64 << 10);
  std::optional<SampleClock::Origin> origin_;
  nanoseconds clocks_read_{};
  uint32_t exponent_ = 0;
};

Result<Catalogue> oa_catalogue(const SamplerRequest& request) {
  if (!request.model.empty()) return Error{"Intel's counters are listed only for a present GPU"};
  const Result<std::unique_ptr<Kernel>> kernel = Kernel::open(request.gpu);
  if (!kernel) return kernel.error();
  const Chip& chip = (*kernel)->chip();
  std::vector<Error> notices;
  const Result<Metrics> metrics = Metrics::load(chip, stream_route(chip), request.metrics, notices);
  if (!metrics) return metrics.error();
  return metrics->catalogue();
}

Result<std::unique_ptr<Sampler>> open_on_gpu(const SamplerRequest& request,
                                             std::vector<Error>& notices) {
  Result<std::unique_ptr<Kernel>> kernel = Kernel::open(request.gpu);
  if (!kernel) return kernel.error();
  return open_oa(std::move(*kernel), request, notices);
}

}  // namespace

SampledSource oa_source() { return {"oa", oa_catalogue, open_on_gpu}; }

Route stream_route(const Chip& chip) {
  return {"oa", chip.variables(), Decoder::offered(chip.generation())};
}

Result<std::unique_ptr<Sampler>> open_oa(std::unique_ptr<Kernel> kernel,
                                         const SamplerRequest& request, std::vector<Error>& notices,
                                         RecordingWriter::Output recording) {
  const Chip& chip = kernel->chip();
  const Result<Metrics> metrics = Metrics::load(chip, stream_route(chip), request.metrics, notices);
  if (!metrics) return metrics.error();
  Result<Plan> plan = metrics->plan(request.names, notices);
  if (!plan) return plan.error();
  auto sampler = std::make_unique<OaSampler>(std::move(kernel), std::move(*plan));
  if (std::optional<Error> error = sampler->open(request.period, notices)) return *error;
  if (recording) sampler->record_to(std::move(recording));
  return std::unique_ptr<Sampler>(std::move(sampler));
}

}  // namespace drawmeter::perf::intel
