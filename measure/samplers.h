// Opens the sampled source that `counters=` asks for, once for each GPU.
#pragma once

#include <memory>
#include <vector>

#include "base/os/thread.h"
#include "measure/record/queue.h"

namespace drawmeter {

class Samplers {
 public:
  // Null if none is wanted or can be had, of which the user is told. For any thread.
  std::shared_ptr<Sampling> open(const Options& options, const QueueInfo& queue);

 private:
  struct Opened {
    perf::GpuIdentity gpu;
    std::weak_ptr<Sampling> sampling;  // It closes with the GPU's last queue.
  };

  os::Mutex mutex_;
  std::vector<Opened> opened_;
};

}  // namespace drawmeter
