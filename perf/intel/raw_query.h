// The source `intel`: the counters' deltas as Mesa's raw queries return them, in Vulkan and in GL.
#pragma once

#include <atomic>
#include <memory>

#include "perf/intel/kernel.h"
#include "perf/intel/metrics.h"
#include "perf/intel/query_result.h"
#include "perf/query_decoder.h"
#include "perf/sampler.h"

namespace drawmeter::perf::intel {

// Ignores the request's names and period.
Result<Catalogue> raw_query_catalogue(const SamplerRequest& request);

// For a driver that lacks the extension or query `what`.
Error no_raw_queries(const std::string& what);

// What a query's result means, and the registers that the driver will program for it.
class RawQuery final : public QueryDecoder {
 public:
  // The only configuration that Mesa's raw queries use.
  static constexpr std::string_view uuid = "2f01b241-7014-42a7-9eb6-a925cad3daba";

  static Result<std::unique_ptr<RawQuery>> open(QueryApi api, const SamplerRequest& request,
                                                std::vector<Error>& notices);
  RawQuery(std::unique_ptr<Kernel> kernel, const QueryResult& result, Plan plan);
  ~RawQuery() override { unload(); }

  // Gives the kernel the registers, and checks that the driver will be able to open its stream.
  Result<void> load();
  // The same without the check, for a driver whose stream is open already.
  Result<void> load_registers();
  // Whether somebody has a stream now, as the driver should. It needs the registers loaded.
  bool has_stream() const;
  // For when the driver's stream is open.
  void unload();
  // The driver could not open its stream, so its results mean nothing. Returns the message.
  Error give_up();
  bool has_given_up() const { return given_up_; }

  const Layout& layout() const override { return plan_.layout; }
  size_t result_size(uint32_t /*set_index*/) const override { return result_.size(); }
  bool has_counted(std::span<const std::byte> result) const override;
  Reading decode(uint32_t set_index, std::span<const std::byte> result,
                 std::span<Value> raws) const override;

 private:
  Result<void> check_old_mesa();

  const std::unique_ptr<Kernel> kernel_;
  const QueryResult result_;
  const Plan plan_;
  std::optional<uint64_t> config_;
  std::atomic<bool> given_up_{false};
};

}  // namespace drawmeter::perf::intel
