// Opens the sampled source that `counters=` asks for, once for each GPU.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "measure/queue.h"

namespace drawmeter {

class Session;

class Samplers {
 public:
  // Null if none is wanted or can be had, of which the user is told. For any thread.
  std::shared_ptr<Sampling> open(Session& session, const QueueInfo& queue);

 private:
  struct Opened {
    perf::GpuIdentity gpu;
    std::weak_ptr<Sampling> sampling;  // It closes with the GPU's last queue.
  };

  std::mutex mutex_;
  std::vector<Opened> opened_;
};

}  // namespace drawmeter
