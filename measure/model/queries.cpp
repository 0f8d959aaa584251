#include "measure/model/queries.h"

#include <algorithm>

namespace drawmeter {

using perf::Join;
using perf::Value;

void Readings::add(const perf::QueryDecoder& decoder, uint32_t set_index,
                   std::span<const std::byte> results) {
  const std::vector<Join>& joins = decoder.layout().raws;
  const size_t size = decoder.result_size(set_index);
  raws.resize(raws.size() + joins.size());
  const std::span<Value> values = std::span(raws).last(joins.size());
  Flags& marks = flags.emplace_back();
  const auto decode = [&](size_t offset, std::span<Value> into) {
    const auto reading = decoder.decode(set_index, results.subspan(offset, size), into);
    if (reading == perf::QueryDecoder::Reading::interrupted) marks |= flag::disjoint;
  };
  if (results.size() < size) return;
  if (!decoder.has_counted(results.first(size))) {
    marks |= flag::disjoint;
    return;
  }
  decode(0, values);
  // A driver may spread the amounts over the views, or put all in the first and 0 in the others.
  for (size_t offset = size; offset < results.size(); offset += size) {
    std::vector<Value> view(joins.size());
    decode(offset, view);
    for (size_t i = 0; i < joins.size(); ++i) {
      const Join how = joins[i] == Join::sum ? Join::sum : Join::greatest;
      values[i] = perf::join(how, values[i], 0, view[i], 0);
    }
  }
}

void QueryReader::begin_execution(std::span<const Readings> readings) {
  readings_ = readings;
  next_reading_.assign(readings.size(), 0);
}

void QueryReader::open_row(Row& row) {
  row.raws.assign(counters_.raw_count(), {});
  started_ = 0;
}

void QueryReader::take_work(bool is_event, Row& row) {
  for (size_t source = 0; source < readings_.size(); ++source) {
    const uint32_t bit = 1U << source;
    if (active_.begun & bit) {
      take_reading(source, row);
    } else if (is_event && !(active_.open & bit)) {
      const std::span<Value> values = counters_.sources()[source].of(row);
      std::fill(values.begin(), values.end(), Value());
    } else {
      continue;
    }
    started_ |= bit;
  }
  active_.begun = 0;
}

void QueryReader::take_reading(size_t source, Row& row) {
  const Readings& readings = readings_[source];
  const std::vector<Join>& joins = counters_.sources()[source].layout.raws;
  const std::span<Value> values = counters_.sources()[source].of(row);
  const size_t index = next_reading_[source]++;
  const bool exists = index < readings.flags.size();
  if (exists) row.flags |= readings.flags[index];
  for (size_t i = 0; i < joins.size(); ++i) {
    const Value more = exists ? readings.raws[index * joins.size() + i] : Value();
    if (!(started_ >> source & 1)) {
      values[i] = more;
    } else if (joins[i] != Join::mean) {
      values[i] = perf::join(joins[i], values[i], 0, more, 0);
    } else if (values[i] != more) {
      // The pieces of a row have no times of their own to weigh a mean by.
      values[i] = {};
    }
  }
}

}  // namespace drawmeter
