#include "perf/adreno/source.h"

#include <algorithm>
#include <cmath>

#include "perf/adreno/chip_counters.h"
#include "perf/adreno/differencer.h"
#include "perf/adreno/msm.h"

namespace drawmeter::perf::adreno {
namespace {

using std::chrono::nanoseconds;

constexpr nanoseconds min_period = std::chrono::microseconds(100);

class AdrenoSampler final : public Sampler {
 public:
  AdrenoSampler(Plan plan, std::unique_ptr<CounterStream> stream, nanoseconds period)
      : plan_(std::move(plan)), stream_(std::move(stream)), period_(period) {}

  const Layout& layout() const override { return plan_.layout; }

  bool follows_time(size_t raw) const override {
    return raw == plan_.slots.size() || plan_.slots[raw].countable.is_core_clock();
  }

  SampleClock clock() const override {
    return {.tick_ns = 1e9 / ticks_per_second,
            .valid_bits = 48,
            .origin = stream_->origin,
            .restarts = true};
  }

  nanoseconds period() const override { return period_; }

  Result<void> read(const Sink& sink) override {
    return stream_->read([&](const Moment& moment, std::span<const uint64_t> totals) {
      if (const std::optional<Sample> sample = differencer_.next(moment, totals)) sink(*sample);
    });
  }

 private:
  const Plan plan_;
  const std::unique_ptr<CounterStream> stream_;
  const nanoseconds period_;
  Differencer differencer_;
};

Result<std::unique_ptr<Backend>> best_backend(const SamplerRequest& request) {
  const Error absent{"no Adreno GPU was found",
                     "`drawmeter counters --gpu a630` lists what one would offer"};
  if (request.gpu.vendor_id != 0 && request.gpu.vendor_id != qualcomm_vendor) {
    return Error{"this GPU is not an Adreno", "`drawmeter counters` lists what it offers"};
  }
  const Result<std::shared_ptr<Msm>> msm = Msm::find();
  if (msm && *msm) {
    if (std::unique_ptr<Backend> stream = make_stream_backend(*msm)) return stream;
    if (request.devmem) return make_register_backend(*msm);
    return Error{
        "this kernel has no counter stream (PERFCNTR_CONFIG) for an a" +
            std::to_string((*msm)->hardware().chip.model),
        "use a newer kernel, or as root add the option `devmem` (`--devmem` for `drawmeter "
        "sample`) to read the GPU's registers directly, which can hang the board"};
  }
  // Qualcomm's kernels have a render node too, for the display, which may be closed to us.
  Result<std::unique_ptr<Backend>> kgsl = make_kgsl_backend();
  if (!kgsl || *kgsl) return kgsl;
  return msm ? absent : msm.error();
}

Result<Catalogue> catalogue_for(const SamplerRequest& request) {
  if (!request.model.empty()) {
    const Result<Chip> chip = chip_named(request.model);
    if (!chip) return chip.error();
    return ChipCounters(*chip, std::nan("")).catalogue();
  }
  const Result<std::unique_ptr<Backend>> backend = best_backend(request);
  if (!backend) return backend.error();
  return ChipCounters((*backend)->hardware().chip, std::nan("")).catalogue();
}

nanoseconds allowed_period(nanoseconds asked, const Backend& backend, std::vector<Error>& notices) {
  const nanoseconds period = std::clamp(asked, min_period, backend.longest_period());
  if (period != asked) {
    notices.push_back({"sampling every " + std::to_string(period.count() / 1000) +
                       "us, the nearest period that is possible"});
  }
  return period;
}

// Other profilers may hold counters, which shows only on asking the kernel; then fewer are planned.
Result<std::unique_ptr<Sampler>> start_what_fits(Backend& backend, const ChipCounters& available,
                                                 const Selection& selection, nanoseconds period,
                                                 std::vector<Error>& notices) {
  for (FreeCounters free = backend.free_counters();;) {
    const FreeCounters assumed = free;
    Plan plan = available.plan(selection, free);
    Result<std::unique_ptr<CounterStream>> stream =
        plan.slots.empty()
            ? Error{"no counter is left to sample", "`drawmeter counters` lists them"}
            : backend.start(plan.slots, period, free);
    if (free != assumed) continue;
    if (stream || plan.slots.empty()) {
      notices.insert(notices.end(), plan.notices.begin(), plan.notices.end());
    }
    if (!stream) return stream.error();
    return std::make_unique<AdrenoSampler>(std::move(plan), std::move(*stream), period);
  }
}

Result<std::unique_ptr<Sampler>> open_sampler(const SamplerRequest& request,
                                              std::vector<Error>& notices) {
  const Result<std::unique_ptr<Backend>> backend = best_backend(request);
  if (!backend) return backend.error();
  const Hardware hardware = (*backend)->hardware();
  if (std::isnan(hardware.max_hz)) {
    notices.push_back(
        {"the kernel does not report the GPU's highest clock, so the counters that are relative to "
         "it stay empty",
         "run as root"});
  }
  ChipCounters available(hardware.chip, hardware.max_hz);
  const Selection selection = available.choose(request.names);
  notices.insert(notices.end(), selection.problems.begin(), selection.problems.end());
  const nanoseconds period = allowed_period(request.period, **backend, notices);
  return start_what_fits(**backend, available, selection, period, notices);
}

}  // namespace

SampledSource source() { return {"adreno", catalogue_for, open_sampler}; }

}  // namespace drawmeter::perf::adreno
