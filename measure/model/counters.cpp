#include "measure/model/counters.h"

namespace drawmeter {

size_t QueueCounters::add(perf::Layout layout) {
  const size_t first = raw_count_;
  raw_count_ += layout.raws.size();
  sources_.push_back({std::move(layout), first});
  return sources_.size() - 1;
}

void QueueCounters::join(Row& row, const Row& next) const {
  size_t index = 0;
  for (const Source& source : sources_) {
    for (const perf::Join how : source.layout.raws) {
      perf::Value& value = row.raws[index];
      const perf::Value more = next.raws[index++];
      // A pass with no event in it may have had no query either, and then nothing is missing.
      if (!more && next.events == 0) continue;
      value = !value && row.events == 0 ? more
                                        : perf::join(how, value, static_cast<double>(row.busy),
                                                     more, static_cast<double>(next.busy));
    }
  }
}

}  // namespace drawmeter
