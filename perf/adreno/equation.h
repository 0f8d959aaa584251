// A derived counter's formula, made ready for one chip.
//
// A formula is an Expression with these names:
//   SP_BUSY_CYCLES  how far that countable advanced
//   both:X          countable X, and on an a7xx its twin in the binning pipe, added up
//   t, fmax, cores  the seconds that passed, the highest clock in hertz, the shader cores
//   pct(a, b)       a as a percentage of b
//   either(a, b)    a, or b if a is 0
//   a term          of derived.h
// Dividing by 0 gives 0, which is what an idle GPU reads.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/expression.h"
#include "perf/adreno/countables.h"
#include "perf/layout.h"

namespace drawmeter::perf::adreno {

// The always-on counter, which timestamp queries read too.
inline constexpr double ticks_per_second = 19'200'000;

struct Equation {
  // `max_hz` is NaN if unknown.
  static Result<Equation> compile(std::string_view formula, const Chip& chip, double max_hz,
                                  const Countables& names);
  static Equation of(Countable countable) { return {Expression::operand(1), {countable}}; }

  // For raw values that are those of `counted`, in order, and then the ticks that passed.
  Formula bind(std::span<const Countable> counted) const;

  Expression expression;              // Its operands are the ticks, and then the countables.
  std::vector<Countable> countables;  // Each once.
};

}  // namespace drawmeter::perf::adreno
