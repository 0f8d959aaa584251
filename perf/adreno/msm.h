// An Adreno under Linux's own driver, msm.
#pragma once

#include <memory>
#include <optional>

#include "perf/adreno/backend.h"
#include "perf/adreno/system.h"

namespace drawmeter::perf::adreno {

// Without SYSPROF the kernel clears the counters whenever the GPU turns to another process.
enum class Sysprof : uint8_t { off, keep_counters, keep_awake };

class Msm {
 public:
  // Null if no render node is an Adreno's.
  static Result<std::shared_ptr<Msm>> find();

  explicit Msm(os::File node) : node_(std::move(node)) {}
  // Puts SYSPROF back. It belongs to our own open file, where it began as off.
  ~Msm();

  const os::File& node() const { return node_; }
  const Hardware& hardware() const { return hardware_; }
  std::optional<uint64_t> param(uint32_t name) const;

  // False if the kernel is older than SYSPROF, and so never clears the counters.
  Result<bool> set_sysprof(Sysprof level);

 private:
  os::File node_;
  Hardware hardware_{};
  bool profiling_ = false;
};

}  // namespace drawmeter::perf::adreno
