#include "perf/intel/oa.h"

#include <algorithm>
#include <cerrno>

#include "base/os/clock.h"
#include "perf/intel/builtin.h"
#include "perf/intel/decoder.h"
#include "perf/selection.h"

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
      recording_->add_clocks({*ticks + 1, os::now_ns()});
    }
  }

  // A configuration is needed only to open a stream, which then keeps it alive. So we remove ours
  // at once, and not even a kill leaves it behind.
  Result<void> open(nanoseconds period, std::vector<Error>& notices) {
    const Result<int> added = kernel_->add_config(plan_.uuid, plan_.registers);
    if (added) {
      const auto remove = [&](Kernel* kernel) { kernel->remove_config(*added); };
      const std::unique_ptr<Kernel, decltype(remove)> remove_on_exit(kernel_.get(), remove);
      return open_stream(*added, period, notices);
    }
    const std::optional<uint64_t> existing =
        added.error().code == EADDRINUSE ? kernel_->find_config(plan_.uuid) : std::nullopt;
    if (existing) return open_stream(*existing, period, notices);
    return kernel_->explain(added.error(), "load the set " + in_quotes(plan_.set_name));
  }

  void record_to(RecordingWriter::Output output) {
    // IGT's reader knows a set only by its name, and the built-in one is a part of RenderBasic.
    const std::string name = plan_.uuid == builtin_uuid ? "RenderBasic" : plan_.set_name;
    // A recording has no other place for the size of a slice.
    Chip chip = kernel_->chip();
    if (chip.platform.has_varying_slices) chip.topology = chip.as_built().value_or(chip.topology);
    recording_.emplace(RecordingHeader{chip, name, plan_.uuid}, std::move(output));
    recording_->add_clocks(*origin_);
  }

  const Layout& layout() const override { return plan_.layout; }
  bool follows_time(size_t raw) const override { return decoder_.follows_time(raw); }
  SampleClock clock() const override {
    return {1e9 / kernel_->chip().timestamp_hz, kernel_->chip().timestamp_bits, origin_};
  }
  nanoseconds period() const override { return periods_.of(exponent_); }

  Result<void> read(const Sink& sink) override {
    bool valid = true;
    const RecordSink take = [&](const Record& record) {
      if (record.type == record_type::buffer_lost) read_clocks();
      if (recording_) recording_->add(record);
      valid = valid && decoder_.take(record, sink);
    };
    // Enough for all that the kernel can hold, and yet an end if reports come as fast as we read.
    constexpr int max_reads = 300;
    for (int reads = 0; reads < max_reads; ++reads) {
      Result<void> read = kernel_->read_stream(stream_, buffer_, take);
      if (!valid) read = os::system_error(EBADMSG);
      if (read.error().code == EAGAIN) break;
      if (!read) return kernel_->explain(read.error(), "read the OA stream");
    }
    if (nanoseconds(os::now_ns() - clocks_read_ns_) >= 1s) read_clocks();
    return {};
  }

 private:
  Result<void> open_stream(uint64_t config, nanoseconds period, std::vector<Error>& notices) {
    origin_ = read_clocks();
    if (!origin_) return Error{"cannot read the GPU's clock", "try a newer kernel"};
    exponent_ = periods_.nearest(period);
    Result<os::File> stream = kernel_->open_stream(config, exponent_);
    std::string remedy;
    if (!stream && stream.error().code == EACCES && keep_to_rate_limit()) {
      stream = kernel_->open_stream(config, exponent_);
      remedy = "for a shorter one, raise the sysctl dev.i915.oa_max_sample_rate";
    }
    if (!stream) return kernel_->explain(stream.error(), "open the OA stream");
    stream_ = std::move(*stream);
    kernel_->warn_of_slowdown(notices);
    if (this->period() > period) {
      const std::string length = std::to_string(this->period().count());
      notices.push_back({"the period is " + length + " ns, the shortest allowed", remedy});
    }
    return {};
  }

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
    clocks_read_ns_ = os::now_ns();
    const SampleClock::Origin clocks{*ticks, clocks_read_ns_};
    decoder_.clock_was(*ticks);
    if (recording_) recording_->add_clocks(clocks);
    return clocks;
  }

  const std::unique_ptr<Kernel> kernel_;
  const Plan plan_;
  const Periods periods_;
  Decoder decoder_;
  os::File stream_;
  std::optional<RecordingWriter> recording_;
  std::vector<std::byte> buffer_ = std::vector<std::byte>(64 << 10);
  std::optional<SampleClock::Origin> origin_;
  uint64_t clocks_read_ns_ = 0;
  uint32_t exponent_ = 0;
};

Result<Catalogue> oa_catalogue(const SamplerRequest& request) {
  if (!request.model.empty()) return Error{"Intel's counters are listed only for a present GPU"};
  const Result<std::unique_ptr<Kernel>> kernel = Kernel::open(request.gpu);
  if (!kernel) return kernel.error();
  const Chip& chip = (*kernel)->chip();
  std::vector<Error> notices;
  const Result<Metrics> metrics =
      Metrics::load(chip, stream_read_path(chip), request.metrics, notices);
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

ReadPath stream_read_path(const Chip& chip) {
  return {"oa", chip.variables(), Decoder::available_slots(chip.generation())};
}

Result<std::unique_ptr<Sampler>> open_oa(std::unique_ptr<Kernel> kernel,
                                         const SamplerRequest& request, std::vector<Error>& notices,
                                         RecordingWriter::Output recording) {
  const Chip& chip = kernel->chip();
  const Result<Metrics> metrics =
      Metrics::load(chip, stream_read_path(chip), request.metrics, notices);
  if (!metrics) return metrics.error();
  Result<Plan> plan = metrics->plan(request.names, notices);
  if (!plan) return plan.error();
  auto sampler = std::make_unique<OaSampler>(std::move(kernel), std::move(*plan));
  if (const Result<void> opened = sampler->open(request.period, notices); !opened)
    return opened.error();
  if (recording) sampler->record_to(std::move(recording));
  return sampler;
}

}  // namespace drawmeter::perf::intel
