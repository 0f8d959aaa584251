#include "perf/adreno/differencer.h"

#include <algorithm>
#include <functional>

#include "perf/adreno/equation.h"

namespace drawmeter::perf::adreno {

std::optional<Sample> Differencer::next(const Moment& moment, std::span<const uint64_t> totals) {
  if (previous_ && !moment.restarted && moment.ticks == previous_->ticks) return std::nullopt;
  std::optional<Sample> sample;
  if (previous_) sample = since(*previous_, moment, totals);
  previous_ = moment;
  totals_.assign(totals.begin(), totals.end());
  return sample;
}

Sample Differencer::since(const Moment& previous, const Moment& moment,
                          std::span<const uint64_t> totals) {
  const uint64_t start = previous.ticks + ahead_;
  const bool clock_restarted = moment.ticks <= previous.ticks;
  if (clock_restarted) {
    // Only the CPU's clock knows how long the gap was. But it must hold all that the new clock has
    // counted, or a row that began in it would have no place, and its work would go to others.
    const double seconds = static_cast<double>(moment.cpu_ns - previous.cpu_ns) / 1e9;
    const uint64_t gap = std::max(static_cast<uint64_t>(seconds * ticks_per_second), moment.ticks);
    ahead_ = start + 1 + gap - moment.ticks;
  }
  Sample sample{.start = start, .end = moment.ticks + ahead_, .ahead = ahead_};
  // A 64-bit total never wraps, so one that fell was cleared.
  sample.lost = moment.restarted || clock_restarted ||
                !std::equal(totals.begin(), totals.end(), totals_.begin(), std::greater_equal());
  if (sample.lost) return sample;
  raws_.resize(totals.size() + 1);
  std::transform(totals.begin(), totals.end(), totals_.begin(), raws_.begin(), std::minus());
  raws_.back() = sample.end - sample.start;
  sample.raws = raws_;
  return sample;
}

}  // namespace drawmeter::perf::adreno
