#include "report/read/counters.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/user_formula.h"
#include "report/common/text.h"

namespace drawmeter::report {

void CounterSum::add(const CounterSum& other) {
  sum_ += other.sum_;
  weighted_ += other.weighted_;
  time_ns_ += other.time_ns_;
  cells_ += other.cells_;
}

std::optional<double> CounterSum::value(bool additive, double frames) const {
  if (cells_ == 0) return std::nullopt;
  if (additive) return sum_ / frames;
  return time_ns_ > 0 ? weighted_ / time_ns_ : sum_ / cells_;
}

bool is_formula(const Counter& counter) {
  return counter.name.starts_with(UserFormula::heading_prefix);
}

Counter guess_counter(const std::string& name) {
  const std::string lower = lower_case(name);
  const auto has_any = [&](std::initializer_list<std::string_view> words) {
    return std::any_of(words.begin(), words.end(),
                       [&](std::string_view word) { return lower.find(word) != lower.npos; });
  };
  // A mean is never nonsense, where a sum of ratios is: only what is plainly a count is summed.
  const bool is_ratio = has_any({"percent", "%", "_ratio", "rate", "avg", "average", "_per_", "/"});
  const bool is_count = has_any({"invocations", "vertices", "primitives", "bytes", "cycles",
                                 "clocks", "threads", "pixels", "samples", "texels", "count"});
  return {.name = name, .additive = lower.starts_with("stats:") || (is_count && !is_ratio)};
}

std::string format_counter(const Counter& counter, double value) {
  if (counter.unit == "percent") return fmt::format("{:.1f}%", value);
  if (counter.unit == "nanoseconds") return format_ns(value);
  if (counter.unit == "bytes") return format_scaled(value, "B");
  if (counter.unit == "hertz") return format_scaled(value, "Hz");
  return format_scaled(value, "");
}

}  // namespace drawmeter::report
