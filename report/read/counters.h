// Sums and averages counters, each as its kind allows.
#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "report/read/sidecar.h"

namespace drawmeter::report {

class CounterSum {
 public:
  // NaN is an empty cell, which counts for nothing.
  void add(double value, double time_ns) {
    if (std::isnan(value)) return;
    sum_ += value;
    weighted_ += value * time_ns;
    time_ns_ += time_ns;
    cells_ += 1;
  }

  void add(const CounterSum& other);

  // An additive counter's sum, spread over `frames`; any other's mean over time. Nothing if no cell
  // had a value.
  std::optional<double> value(bool additive, double frames) const;

 private:
  double sum_ = 0;
  double weighted_ = 0;
  double time_ns_ = 0;
  double cells_ = 0;
};

// Whether it is a user's formula, whose cells may be neither added up nor averaged.
bool is_formula(const Counter& counter);

// What a counter that nothing describes is likely to be.
Counter guess_counter(const std::string& name);

// As in "12.5%", "1.50 MB" or "3.20 M".
std::string format_counter(const Counter& counter, double value);

}  // namespace drawmeter::report
