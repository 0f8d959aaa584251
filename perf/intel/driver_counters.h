// Where Mesa's Intel drivers cannot be taken at their word, for the sources `khr`, `gl` and
// `intel`.
#pragma once

#include <optional>
#include <vector>

#include "base/os/file.h"
#include "perf/gpu.h"

namespace drawmeter::perf::intel {

// An error if the counters that the driver itself works out are wrong on this GPU.
Result<void> check_driver_equations(const GpuIdentity& gpu, std::vector<Error>& notices);

// From 24.2 on, Mesa takes descriptor 0 for a stream that i915 has refused, and reports success.
// So this asks i915 whether anyone has a stream. Nothing on other GPUs, or if it cannot tell.
std::optional<bool> is_oa_unit_taken(const GpuIdentity& gpu);

// Mesa then closes the program's stdin with that stream. This opens it again at the scope's end.
class StdinKeeper {
 public:
  StdinKeeper();
  ~StdinKeeper();
  StdinKeeper(const StdinKeeper&) = delete;
  StdinKeeper& operator=(const StdinKeeper&) = delete;

 private:
  os::File copy_;
};

}  // namespace drawmeter::perf::intel
