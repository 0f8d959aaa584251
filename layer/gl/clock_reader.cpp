#include "layer/gl/clock_reader.h"

#include <utility>

namespace drawmeter::gl {

std::optional<ClockPair> ClockReader::periodic(uint64_t now_ns) {
  constexpr uint64_t period_ns = 250'000'000;
  if (!readable_ || now_ns < periodic_due_ns_) return std::nullopt;
  periodic_due_ns_ = now_ns + period_ns;
  read();
  return last_;
}

std::optional<ClockPair> ClockReader::recent(uint64_t now_ns) {
  if (readable_ && now_ns >= affordable_ns_) read();
  return last_;
}

void ClockReader::read() {
  constexpr uint64_t prompt_ns = 50'000;
  const uint64_t began_ns = os::now_ns();
  uint64_t asked_ns = began_ns;
  // A slow answer leaves it open when the clock was read. The thread may have been preempted.
  for (int tries = 0; tries < 2; ++tries) {
    GLint64 ticks = 0;
    gl_.GetInteger64v(GL_TIMESTAMP, &ticks);
    last_ = {static_cast<uint64_t>(ticks), os::now_ns()};
    if (last_->cpu_ns - std::exchange(asked_ns, last_->cpu_ns) <= prompt_ns) break;
  }
  affordable_ns_ = began_ns + (last_->cpu_ns - began_ns) * 100;
}

}  // namespace drawmeter::gl
