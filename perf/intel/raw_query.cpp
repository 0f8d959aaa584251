#include "perf/intel/raw_query.h"

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/os/log.h"
#include "perf/selection.h"

namespace drawmeter::perf::intel {
namespace {

Result<Metrics> query_metrics(const Kernel& kernel, const QueryResult& result,
                              const std::string& metrics, std::vector<Error>& notices) {
  const Chip& chip = kernel.chip();
  if (kernel.name() != "i915" || chip.generation() > Generation::gen12) {
    return Error{"raw queries need the i915 kernel driver and a GPU from Haswell to gen12",
                 "use counters=khr, counters=gl or counters=oa"};
  }
  if (const std::optional<Error> limitation = result.limitation()) notices.push_back(*limitation);
  ReadPath read_path{"intel", chip.variables(), result.slots()};
  read_path.variables["QueryMode"] = 1;
  read_path.variables["GpuTimestampFrequency"] = 1'000'000'000;
  return Metrics::load(chip, read_path, metrics, notices);
}

void explain_frequencies(std::span<const std::string> names, std::vector<Error>& notices) {
  const auto is_frequency = [](const std::string& name) {
    return name_key(name) == "slicefrequency" || name_key(name) == "unslicefrequency";
  };
  if (std::none_of(names.begin(), names.end(), is_frequency)) return;
  notices.push_back({"a query's reports do not hold the slice and unslice frequencies",
                     "use intel:AvgGpuCoreFrequency, or oa:Reports"});
}

}  // namespace

Result<Catalogue> raw_query_catalogue(const SamplerRequest& request) {
  const Result<std::unique_ptr<Kernel>> kernel = Kernel::open(request.gpu);
  if (!kernel) return kernel.error();
  std::vector<Error> notices;
  const QueryResult result((*kernel)->chip(), QueryApi::gl, request.gpu.mesa);
  const Result<Metrics> metrics = query_metrics(**kernel, result, request.metrics, notices);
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
  const QueryResult result((*kernel)->chip(), api, request.gpu.mesa);
  const Result<Metrics> metrics = query_metrics(**kernel, result, request.metrics, notices);
  if (!metrics) return metrics.error();
  explain_frequencies(request.names, notices);
  Result<Plan> plan = metrics->plan(request.names, notices);
  if (!plan) return plan.error();
  plan->layout.stalls = true;
  (*kernel)->warn_of_slowdown(notices);
  auto query = std::make_unique<RawQuery>(std::move(*kernel), result, std::move(*plan));
  constexpr MesaVersion reads_configs_right = 2303;
  if (api == QueryApi::vulkan && request.gpu.mesa < reads_configs_right) {
    if (const Result<void> checked = query->check_old_mesa(); !checked) return checked.error();
  }
  return query;
}

RawQuery::RawQuery(std::unique_ptr<Kernel> kernel, const QueryResult& result, Plan plan)
    : kernel_(std::move(kernel)), result_(result), plan_(std::move(plan)) {}

// Reading four bytes too early, it takes the UUID's end for a count, and allocates 13 GB.
Result<void> RawQuery::check_old_mesa() {
  if (Result<void> loaded = load_registers(); !loaded) return loaded;
  const bool suits = kernel_->suits_old_mesa(config_.value_or(0));
  unload();
  if (suits) return {};
  return Error{
      "before 23.3, Mesa's Vulkan drivers misread the kernel's answer about a configuration",
      "use counters=khr or counters=oa, or a newer Mesa"};
}

Result<void> RawQuery::load_registers() {
  // Every tool uses this name for the set that it wants next, so whatever is there is stale.
  const Result<int> config = kernel_->replace_config(uuid, plan_.registers);
  if (!config) return kernel_->explain(config.error(), "load the set " + in_quotes(plan_.set_name));
  config_ = *config;
  return {};
}

Result<void> RawQuery::load() {
  if (Result<void> loaded = load_registers(); !loaded) return loaded;
  // The driver would not say why it cannot open its stream, so we try first.
  const Result<void> tried = kernel_->try_stream(config_.value_or(0));
  if (tried) return {};
  unload();
  return kernel_->explain(tried.error(), "open the OA stream");
}

bool RawQuery::has_stream() const { return config_ && !kernel_->try_stream(*config_); }

void RawQuery::unload() {
  // Mesa 26 may have removed it, and the kernel have given its id to another.
  const std::optional<uint64_t> config = std::exchange(config_, std::nullopt);
  if (config && kernel_->find_config(uuid) == config) kernel_->remove_config(*config);
}

Error RawQuery::give_up() {
  given_up_ = true;
  return kernel_->explain({.code = EBUSY}, "open the OA stream");
}

bool RawQuery::has_counted(std::span<const std::byte> result) const {
  if (given_up_) return false;
  if (result_.has_reports(result)) return true;
  log_once(
      "intel: the GPU wrote no reports for some rows, whose cells are empty; stop other profilers");
  return false;
}

QueryDecoder::Reading RawQuery::decode(uint32_t /*set_index*/, std::span<const std::byte> result,
                                       std::span<Value> raws) const {
  Reading reading = Reading::complete;
  for (size_t i = 0; i < plan_.slots.size(); ++i) {
    if (plan_.slots[i] == slot::time && !result_.has_whole_time(result)) continue;
    raws[i] = result_.read(result, plan_.slots[i]);
    if (!raws[i]) reading = Reading::interrupted;
  }
  return reading;
}

}  // namespace drawmeter::perf::intel
