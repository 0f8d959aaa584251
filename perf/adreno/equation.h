// A derived counter's formula, made ready for one chip.
//
// A formula has whole numbers, + - * / and parentheses, and these names:
//   SP_BUSY_CYCLES  how far that countable advanced
//   both(X)         countable X, and on an a7xx its twin in the binning pipe, added up
//   t, fmax, cores  the seconds that passed, the highest clock in hertz, the shader cores
//   pct(a, b)       a as a percentage of b
//   either(a, b)    a, or b if a is 0
//   a term          of derived.h
// Dividing by 0 gives 0, which is what an idle GPU reads.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "perf/adreno/groups.h"
#include "perf/layout.h"

namespace drawmeter::perf::adreno {

// The always-on counter, which timestamp queries read too.
inline constexpr double ticks_per_second = 19'200'000;

class Equation {
 public:
  // `max_hz` is NaN if unknown. Formulas are ours, so a malformed one throws std::logic_error.
  Equation(std::string_view formula, const Chip& chip, double max_hz);

  // Each once.
  const std::vector<Countable>& countables() const { return countables_; }

  // For raw values that are those of `counted`, in order, and then the ticks that passed.
  Formula bind(std::span<const Countable> counted) const;

 private:
  class Parser;

  enum class Op : uint8_t {
    number,
    countable,
    ticks,
    add,
    subtract,
    multiply,
    divide,
    pct,
    either
  };

  struct Step {
    Op op;
    double number = 0;
    size_t index = 0;
  };

  static double apply(Op op, double a, double b);
  static double evaluate(std::span<const Step> steps, std::span<const Value> raws);

  std::vector<Step> steps_;  // In postfix order.
  std::vector<Countable> countables_;
};

}  // namespace drawmeter::perf::adreno
