// One line of the capture.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "measure/columns.h"
#include "measure/event.h"
#include "measure/shader_set.h"
#include "perf/value.h"

namespace drawmeter {

struct Row {
  uint64_t start = 0;  // Ticks.
  uint64_t end = 0;
  uint64_t busy = 0;  // Less than end - start if the row spans several executions.
  double tick_ns = 1;
  uint64_t frame = 0;
  uint64_t last_frame = 0;
  uint64_t batch = 0;
  uint64_t pass = 0;
  uint64_t index = 0;
  uint64_t events = 0;
  uint64_t count = 0;
  const ShaderSet* shaders = &ShaderSet::none();
  uint32_t queue = 0;
  EventType type = EventType::other;
  Flags flags = 0;
  std::string label;
  std::string target;
  std::vector<perf::Value> raws;  // Of the counters; see QueueCounters.
};

// A stage on the way from stamps to the file.
class RowSink {
 public:
  virtual void add(const Row& row) = 0;

 protected:
  ~RowSink() = default;
};

}  // namespace drawmeter
