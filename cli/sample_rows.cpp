#include "cli/sample_rows.h"

#include <cmath>

#include "base/os/clock.h"

namespace drawmeter::cli {

SampleRows::SampleRows(const perf::Sampler& sampler, Setup setup, Sink sink)
    : layout_(sampler.layout()),
      setup_(std::move(setup)),
      sink_(std::move(sink)),
      live_(sampler.period().count() > 0),
      // A row is the number of samples that comes nearest to the period.
      shortest_row_ns_(std::max<int64_t>((setup_.period - sampler.period() / 2).count(), 0)),
      clock_(sampler.clock()) {}

void SampleRows::add(const perf::Sample& sample) {
  constexpr size_t max_contexts_noted = 12;
  if (!std::exchange(started_, true)) start_clock(sample);
  now_ns_ = ns_at(sample.end);
  if (sample.lost) {
    flush();
    row_ = {ns_at(sample.start), now_ns_};
    ++counts_.gaps;
    return emit(false);
  }
  counts_.interruptions += sample.interrupted;
  if (sample.context && counts_.contexts.size() < max_contexts_noted) {
    counts_.contexts.insert(*sample.context);
  }
  if (setup_.contexts.empty() || (sample.context && setup_.contexts.contains(*sample.context))) {
    take(sample);
  }
  if (now_ns_ - row_.start_ns >= shortest_row_ns_) flush();
}

void SampleRows::flush() {
  if (std::exchange(open_, false)) emit(true);
}

void SampleRows::start_clock(const perf::Sample& first) {
  using Origin = perf::SampleClock::Origin;
  if (!clock_.origin) clock_.origin = live_ ? Origin{first.end, os::now_ns()} : Origin{};
  if (static_cast<int64_t>(ns_at(first.start)) < 0) clock_.origin = Origin{first.start, 0};
  first_ns_ = ns_at(first.start);
}

uint64_t SampleRows::ns_at(uint64_t ticks) const {
  const auto since = static_cast<int64_t>(ticks - clock_.origin->ticks);
  return clock_.origin->cpu_ns + std::llround(static_cast<double>(since) * clock_.tick_ns);
}

void SampleRows::take(const perf::Sample& sample) {
  if (!std::exchange(open_, true)) {
    row_.start_ns = ns_at(sample.start);
    row_.context.reset();
    mixed_ = false;
    sampled_ns_ = 0;
    raws_.assign(sample.raws.size(), perf::Value::integer(0));
  }
  row_.end_ns = now_ns_;
  sampled_ns_ += now_ns_ - ns_at(sample.start);
  if (sample.context) {
    mixed_ = mixed_ || (row_.context && row_.context != sample.context);
    row_.context = mixed_ ? std::nullopt : sample.context;
  }
  for (size_t i = 0; i < raws_.size(); ++i) {
    raws_[i] = perf::Value::integer(raws_[i].as_integer() + sample.raws[i]);
  }
}

void SampleRows::emit(bool has_values) {
  row_.cells.clear();
  for (const perf::Column& column : layout_.columns) {
    row_.cells.push_back(has_values ? column.formula(raws_) : perf::Value());
  }
  const perf::UserColumn::Totals totals{.time_us = static_cast<double>(sampled_ns_) / 1000};
  for (const perf::UserColumn& column : setup_.formulas) {
    row_.cells.push_back(has_values ? column.evaluate(totals, row_.cells) : perf::Value());
  }
  ++counts_.rows;
  sink_(row_);
}

}  // namespace drawmeter::cli
