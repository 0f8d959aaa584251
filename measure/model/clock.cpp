#include "measure/model/clock.h"

#include <algorithm>
#include <cmath>

namespace drawmeter {

double exact_tick_ns(float reported) {
  const double exact = 1e6 / std::round(1e6 / reported);
  return static_cast<float>(exact) == reported ? exact : reported;
}

GpuClock::GpuClock(uint32_t valid_bits, double tick_ns)
    : spare_bits_(64 - std::clamp(valid_bits, 2U, 64U)), tick_ns_(tick_ns) {}

void GpuClock::submitted_at(uint64_t cpu_ns) {
  if (started_ && spare_bits_ > 0 && cpu_ns > submitted_ns_) {
    const auto pause =
        static_cast<uint64_t>(static_cast<double>(cpu_ns - submitted_ns_) / tick_ns_);
    const uint64_t quarter_wrap = uint64_t{1} << (62 - spare_bits_);
    if (pause > quarter_wrap) pause_ticks_ = pause;
  }
  submitted_ns_ = cpu_ns;
}

// Of the times that `raw` can stand for, takes the one nearest to the end of the pause.
void GpuClock::skip_pause(uint64_t raw) {
  const uint64_t wrap = uint64_t{1} << (64 - spare_bits_);
  const uint64_t ahead = (raw - raw_) & (wrap - 1);
  const uint64_t nearest = pause_ticks_ + wrap / 2;
  ticks_ += ahead + (nearest > ahead ? (nearest - ahead) / wrap * wrap : 0);
  raw_ = raw;
  pause_ticks_ = 0;
}

std::optional<uint64_t> GpuClock::place(uint64_t raw) const {
  const int64_t distance = distance_to(raw);
  const uint64_t ticks = ticks_ + static_cast<uint64_t>(distance);
  if (!started_ || (distance < 0 && ticks > ticks_)) return std::nullopt;
  return ticks;
}

}  // namespace drawmeter
