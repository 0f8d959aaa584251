// Reads a context's clock beside the CPU's.
#pragma once

#include <optional>

#include "layer/gl/capabilities.h"
#include "measure/model/clock.h"

namespace drawmeter::gl {

// A reading makes a threaded driver catch up, and some drivers wait for the GPU. So there are four
// a second, and more only while they take under 1% of the time.
class ClockReader {
 public:
  ClockReader(const Functions& gl, const Capabilities& capabilities)
      : gl_(gl), readable_(capabilities.reads_clock) {}

  // For the capture's `clock_pairs`: a new reading if one is due.
  std::optional<ClockPair> periodic(uint64_t now_ns);
  // A new reading if it can be afforded, or else the last.
  std::optional<ClockPair> recent(uint64_t now_ns);

 private:
  void read();

  const Functions& gl_;
  const bool readable_;
  std::optional<ClockPair> last_;
  uint64_t periodic_due_ns_ = 0;
  uint64_t affordable_ns_ = 0;
};

}  // namespace drawmeter::gl
