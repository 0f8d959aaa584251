#include "perf/intel/raw_query.h"

#include <cerrno>
#include <utility>

#include "perf/intel/report.h"
#include "perf/selection.h"

namespace drawmeter::perf::intel {
namespace {

// Where a slot lies in a query's result.
struct ResultField {
  size_t at;
  size_t size;
  uint32_t bits;  // A value with more comes from a wrap that the driver got wrong.
};

ResultField field_of(uint8_t which, Generation generation) {
  const bool haswell = generation == Generation::haswell;
  // The time is in nanoseconds, from a 32-bit clock whose tick is at most 84 ns.
  if (which == slot::time) return {0, 8, 39};
  if (which == slot::clocks) return {8, 8, 32};
  // A driver may add up several pairs of reports, so these may have more bits than a report.
  if (which < slot::b) return {(haswell ? 8 : 16) + 8ul * (which - slot::a), 8, 48};
  if (which < slot::pec) return {(haswell ? 368 : 304) + 8ul * (which - slot::b), 8, 48};
  if (which == slot::split) return {512, 4, 1};
  if (which == slot::frequency_changed) return {516, 4, 1};
  if (which == slot::core_frequency) return {520, 8, 34};
  return {496 + 8ul * (which - slot::perfcnt), 8, 44};
}

Result<Metrics> query_metrics(const Kernel& kernel, const std::string& metrics,
                              std::vector<Error>& notices) {
  const Chip& chip = kernel.chip();
  if (kernel.name() != "i915" || chip.generation() > Generation::gen12) {
    return Error{"raw queries need the i915 kernel driver and a GPU from Haswell to gen12",
                 "use counters=khr, counters=gl or counters=oa"};
  }
  ReadPath read_path{"intel", chip.variables(), format_of(chip.generation()).slots()};
  read_path.variables["QueryMode"] = 1;
  read_path.variables["GpuTimestampFrequency"] = 1'000'000'000;
  read_path.slots.set(slot::split);
  // Mesa leaves the registers that a GPU lacks unread, and their fields 0.
  if (chip.platform.name != "CHV")
    read_path.slots.set(slot::core_frequency).set(slot::frequency_changed);
  if (chip.generation() < Generation::gen12)
    read_path.slots.set(slot::perfcnt).set(slot::perfcnt + 1);
  return Metrics::load(chip, read_path, metrics, notices);
}

}  // namespace

Result<Catalogue> raw_query_catalogue(const SamplerRequest& request) {
  const Result<std::unique_ptr<Kernel>> kernel = Kernel::open(request.gpu);
  if (!kernel) return kernel.error();
  std::vector<Error> notices;
  const Result<Metrics> metrics = query_metrics(**kernel, request.metrics, notices);
  if (!metrics) return metrics.error();
  return metrics->catalogue();
}

Error no_raw_queries(const std::string& what) {
  return {"the driver does not offer " + what,
          "Mesa does after `sudo sysctl dev.i915.perf_stream_paranoid=0`; or use counters=oa"};
}

Result<std::unique_ptr<RawQuery>> RawQuery::open(QueryApi api, const SamplerRequest& request,
                                                 std::vector<Error>& notices) {
  Result<std::unique_ptr<Kernel>> kernel = Kernel::open(request.gpu);
  if (!kernel) return kernel.error();
  const Result<Metrics> metrics = query_metrics(**kernel, request.metrics, notices);
  if (!metrics) return metrics.error();
  Result<Plan> plan = metrics->plan(request.names, notices);
  if (!plan) return plan.error();
  plan->layout.stalls = true;
  (*kernel)->warn_of_slowdown(notices);
  return std::make_unique<RawQuery>(std::move(*kernel), api, std::move(*plan));
}

RawQuery::RawQuery(std::unique_ptr<Kernel> kernel, QueryApi api, Plan plan)
    : kernel_(std::move(kernel)), api_(api), plan_(std::move(plan)) {}

Result<void> RawQuery::load() {
  // Every tool uses this name for the set that it wants next, so whatever is there is stale.
  if (const std::optional<uint64_t> stale = kernel_->find_config(uuid)) {
    kernel_->remove_config(*stale);
  }
  const Result<int> config = kernel_->add_config(uuid, plan_.registers);
  if (!config) return kernel_->explain(config.error(), "load the set " + in_quotes(plan_.set_name));
  config_ = *config;
  // The driver would not say why it cannot open its stream, so we try first.
  constexpr uint32_t slow_exponent = 20;
  const Result<os::File> stream = kernel_->open_stream(*config, slow_exponent);
  if (stream) return {};
  unload();
  return kernel_->explain(stream.error(), "open the OA stream");
}

void RawQuery::unload() {
  if (config_) kernel_->remove_config(*std::exchange(config_, std::nullopt));
}

Error RawQuery::give_up() {
  given_up_ = true;
  return kernel_->explain({.code = EBUSY}, "open the OA stream");
}

size_t RawQuery::result_size(uint32_t /*set_index*/) const {
  return kernel_->chip().generation() >= Generation::gen9 ? 672 : 536;
}

QueryDecoder::Reading RawQuery::decode(uint32_t set_index, std::span<const std::byte> result,
                                       std::span<Value> raws) const {
  if (given_up_ || result.size() < result_size(set_index)) return Reading::interrupted;
  const Generation generation = kernel_->chip().generation();
  // There GL adds up the stream's reports within the query, but keeps only the last one's time.
  const bool time_is_partial = api_ == QueryApi::gl && generation >= Generation::gen8 &&
                               generation <= Generation::gen11 && field<uint32_t>(result, 532) > 1;
  Reading reading = Reading::complete;
  for (size_t i = 0; i < plan_.slots.size(); ++i) {
    if (plan_.slots[i] == slot::time && time_is_partial) continue;
    const auto [at, size, bits] = field_of(plan_.slots[i], generation);
    const uint64_t value = size == 4 ? field<uint32_t>(result, at) : field<uint64_t>(result, at);
    if (value >> bits == 0) raws[i] = Value::integer(value);
    if (!raws[i]) reading = Reading::interrupted;
  }
  return reading;
}

}  // namespace drawmeter::perf::intel
