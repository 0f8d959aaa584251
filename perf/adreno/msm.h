// An Adreno under Linux's own driver, msm.
#pragma once

#include <memory>
#include <optional>

#include "perf/adreno/backend.h"
#include "perf/adreno/system.h"

namespace drawmeter::perf::adreno {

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

  // Sets SYSPROF, which keeps the GPU awake, and its counters across a switch of process. False if
  // the kernel is older than that, and so never clears them.
  Result<bool> keep_awake();

 private:
  os::File node_;
  Hardware hardware_{};
  bool profiling_ = false;
};

}  // namespace drawmeter::perf::adreno
