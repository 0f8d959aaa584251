#include "perf/adreno/source.h"

#include <algorithm>
#include <cmath>

#include "perf/adreno/chip_counters.h"
#include "perf/adreno/differencer.h"
#include "perf/adreno/msm.h"
#include "perf/adreno/name_file.h"

namespace drawmeter::perf::adreno {
namespace {

using std::chrono::nanoseconds;

constexpr nanoseconds min_period = std::chrono::microseconds(100);

class AdrenoSampler final : public Sampler {
 public:
  AdrenoSampler(Generation generation, Plan plan, std::unique_ptr<CounterStream> stream,
                nanoseconds period)
      : generation_(generation),
        plan_(std::move(plan)),
        stream_(std::move(stream)),
        period_(period) {}

  const Layout& layout() const override { return plan_.layout; }

  bool follows_time(size_t raw) const override {
    return raw == plan_.slots.size() || is_core_clock(generation_, plan_.slots[raw].countable);
  }

  SampleClock clock() const override {
    return {.tick_ns = 1e9 / ticks_per_second,
            .valid_bits = 48,
            .origin = stream_->origin,
            .restarts = true,
            .matches_queries = !stream_->unknown_offset};
  }

  nanoseconds period() const override { return period_; }

  Result<void> read(const Sink& sink) override {
    return stream_->read([&](const Moment& moment, std::span<const uint64_t> totals) {
      if (const std::optional<Sample> sample = differencer_.next(moment, totals)) sink(*sample);
    });
  }

 private:
  const Generation generation_;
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
    const Generation generation = (*msm)->hardware().chip.generation;
    const std::string reason =
        "this kernel has no counter stream (PERFCNTR_CONFIG) for an " + name_of(generation);
    if (generation == Generation::a8xx) return Error{reason, "use a newer kernel"};
    if (request.devmem) return make_register_backend(*msm);
    return Error{
        reason,
        "use a newer kernel, or as root add the option `devmem` (`--devmem` for `drawmeter "
        "sample`) to read the GPU's registers directly, which can hang the board"};
  }
  // Qualcomm's kernels have a render node too, for the display, which may be closed to us.
  Result<std::unique_ptr<Backend>> kgsl = make_kgsl_backend();
  if (!kgsl || *kgsl) return kgsl;
  return msm ? absent : msm.error();
}

Result<Chip> chip_for(const SamplerRequest& request) {
  if (!request.model.empty()) return chip_named(request.model);
  const Result<std::unique_ptr<Backend>> backend = best_backend(request);
  if (!backend) return backend.error();
  return (*backend)->hardware().chip;
}

Result<Catalogue> catalogue_for(const SamplerRequest& request) {
  const Result<Chip> chip = chip_for(request);
  if (!chip) return chip.error();
  const Result<std::vector<Event>> events = find_event_names(chip->generation, request.metrics);
  if (!events) return events.error();
  const Result<ChipCounters> counters = ChipCounters::make(*chip, std::nan(""), *events);
  if (!counters) return counters.error();
  return counters->catalogue();
}

void explain_what_is_unknown(const Hardware& hardware, const Selection& selection,
                             std::vector<Error>& notices) {
  const std::string chip = "this Adreno (chip id " + hex(hardware.chip.chip_id) + ")";
  if (hardware.chip.generation == Generation::a8xx) {
    if (!selection.empty()) return;
    notices.push_back({chip + " is an a8xx, for which there are no derived counters",
                       "ask for countables, as in adreno:SP_1"});
    return;
  }
  if (std::isnan(hardware.max_hz)) {
    notices.push_back(
        {"the kernel does not report the GPU's highest clock, so the counters that are relative to "
         "it stay empty",
         "run as root"});
  }
  if (hardware.chip.cores == 0) {
    notices.push_back({chip + " is not a model that drawmeter knows, so the counters that are "
                              "relative to the number of shader cores stay empty"});
  }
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
    if (const std::optional<Error>& why = (*stream)->unknown_offset) {
      notices.push_back(why->during("samples cannot be matched with rows, whose cells stay empty",
                                    "`drawmeter sample` still gives them over time"));
    }
    return std::make_unique<AdrenoSampler>(backend.hardware().chip.generation, std::move(plan),
                                           std::move(*stream), period);
  }
}

Result<std::unique_ptr<Sampler>> open_sampler(const SamplerRequest& request,
                                              std::vector<Error>& notices) {
  const Result<std::unique_ptr<Backend>> backend = best_backend(request);
  if (!backend) return backend.error();
  const Hardware hardware = (*backend)->hardware();
  const Result<std::vector<Event>> events =
      find_event_names(hardware.chip.generation, request.metrics);
  if (!events) notices.push_back(events.error());
  Result<ChipCounters> available =
      ChipCounters::make(hardware.chip, hardware.max_hz, events.value_or({}));
  if (!available) return available.error();
  const Selection selection = available->choose(request.names);
  explain_what_is_unknown(hardware, selection, notices);
  notices.insert(notices.end(), selection.problems.begin(), selection.problems.end());
  const nanoseconds period = allowed_period(request.period, **backend, notices);
  return start_what_fits(**backend, *available, selection, period, notices);
}

}  // namespace

SampledSource source() { return {"adreno", catalogue_for, open_sampler}; }

}  // namespace drawmeter::perf::adreno
