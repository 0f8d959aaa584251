// The source `intel`: the counters' deltas as Mesa's raw queries return them, in Vulkan and in GL.
#pragma once

#include <memory>

#include "perf/bracket.h"
#include "perf/intel/kernel.h"
#include "perf/intel/metrics.h"
#include "perf/sampler.h"

namespace drawmeter::perf::intel {

enum class QueryApi : uint8_t { vulkan, gl };

// Ignores the request's names and period.
Result<Catalogue> raw_query_catalogue(const SamplerRequest& request);

// What a query's result means, and the registers that the driver will program for it.
class RawQuery final : public Bracket {
 public:
  // The only configuration that Mesa's raw queries use.
  static constexpr std::string_view uuid = "2f01b241-7014-42a7-9eb6-a925cad3daba";

  // Hands the kernel the registers. They are taken out again by unload(), or at the end.
  static Result<std::unique_ptr<RawQuery>> open(std::unique_ptr<Kernel> kernel, QueryApi api,
                                                const SamplerRequest& request,
                                                std::vector<Error>& notices);
  RawQuery(std::unique_ptr<Kernel> kernel, QueryApi api, Plan plan, uint64_t config);
  ~RawQuery() override { unload(); }

  // For when the driver has opened its stream, which keeps the registers alive.
  void unload();
  // Why the driver may have failed to open its stream.
  Error busy() const;

  const Layout& layout() const override { return plan_.layout; }
  size_t result_size(uint32_t turn) const override;
  Reading decode(uint32_t turn, std::span<const std::byte> result,
                 std::span<Value> raws) const override;

 private:
  const std::unique_ptr<Kernel> kernel_;
  const QueryApi api_;
  const Plan plan_;
  std::optional<uint64_t> config_;
};

}  // namespace drawmeter::perf::intel
