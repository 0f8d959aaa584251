#include "perf/layout.h"

#include <algorithm>

namespace drawmeter::perf {

Formula raw_value(size_t index) {
  return [index](std::span<const Value> raws) { return raws[index]; };
}

void Layout::add_plain(const Counter& counter) {
  columns.push_back({counter, raw_value(raws.size())});
  raws.push_back(counter.additive() ? Join::sum : Join::mean);
}

Value join(Join how, Value first, double first_time, Value second, double second_time) {
  if (!first || !second) return {};
  if (first.is_integer() && second.is_integer() && how != Join::mean) {
    const uint64_t a = first.as_integer(), b = second.as_integer();
    return Value::integer(how == Join::sum ? a + b : std::max(a, b));
  }
  const double a = first.as_double(), b = second.as_double();
  if (how != Join::mean) return Value::floating(how == Join::sum ? a + b : std::max(a, b));
  if (first == second) return first;
  const double time = first_time + second_time;
  return Value::floating(time > 0 ? (a * first_time + b * second_time) / time : (a + b) / 2);
}

}  // namespace drawmeter::perf
