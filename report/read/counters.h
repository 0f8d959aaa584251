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

  // The sum of an additive counter; of any other, the mean over time. Nothing if no cell had one.
  std::optional<double> value(const Counter& counter) const;

 private:
  double sum_ = 0;
  double weighted_ = 0;
  double time_ns_ = 0;
  double cells_ = 0;
};

// What a counter that nothing describes is likely to be.
Counter guess_counter(const std::string& name);

// As in "12.5%", "1.50 MB" or "3.20 M".
std::string format_counter(const Counter& counter, double value);

}  // namespace drawmeter::report
