#include "perf/intel/driver_counters.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/os/thread.h"
#include "perf/intel/builtin.h"
#include "perf/intel/kernel.h"
#include "perf/intel/query_result.h"

namespace drawmeter::perf::intel {
namespace {

// Null unless it is an Intel GPU on i915.
std::unique_ptr<Kernel> i915_of(const GpuIdentity& gpu) {
  if (gpu.vendor_id != intel_vendor) return nullptr;
  Result<std::unique_ptr<Kernel>> kernel = Kernel::open(gpu);
  return kernel && (*kernel)->name() == "i915" ? std::move(*kernel) : nullptr;
}

}  // namespace

Result<void> check_driver_equations(const GpuIdentity& gpu, std::vector<Error>& notices) {
  const std::unique_ptr<Kernel> kernel = i915_of(gpu);
  const Summing summing =
      kernel ? summing_of(kernel->chip().generation(), gpu.mesa) : Summing::right;
  const std::string fault =
      "on gen8 to 11, Mesa 24.2 to 26.1 gives wrong values for its own counters";
  const std::string remedy = "use counters=intel or counters=oa";
  if (summing == Summing::as_haswell) return Error{fault, remedy};
  if (summing == Summing::unknown)
    notices.push_back({fault + ", and this newer one may too", remedy});
  return {};
}

std::optional<bool> is_oa_unit_taken(const GpuIdentity& gpu) {
  constexpr std::string_view trial_uuid = "d7a3e7e5-0a01-4b17-9c5e-64726d747202";
  const std::unique_ptr<Kernel> kernel = i915_of(gpu);
  if (!kernel) return std::nullopt;
  const RegistersText list = builtin_set(kernel->chip().generation()).registers.front();
  Registers registers;
  registers[list.list] = list.registers;
  const Result<int> config = kernel->replace_config(trial_uuid, registers);
  if (!config) return std::nullopt;
  const Result<void> opened = kernel->try_stream(*config);
  kernel->remove_config(*config);
  if (!opened && opened.error().code != EBUSY) return std::nullopt;
  return !opened;
}

StdinKeeper::StdinKeeper() {
  const os::Undisturbed undisturbed;
  struct stat status {};
  // A stream has no file type. It may truly be descriptor 0, if the program has no stdin.
  if (fstat(STDIN_FILENO, &status) != 0 || (status.st_mode & S_IFMT) == 0) return;
  const int copy = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
  if (copy >= 0) copy_ = os::File(copy);
}

StdinKeeper::~StdinKeeper() {
  const os::Undisturbed undisturbed;
  if (!copy_) return;
  // Unlike dup2(), this takes the number only if it is free.
  const int lowest = fcntl(copy_.descriptor(), F_DUPFD, 0);
  if (lowest > STDIN_FILENO) close(lowest);
}

}  // namespace drawmeter::perf::intel
