// The counters that are computed from countables. equation.h has the language of the formulas.
#pragma once

#include <span>
#include <string_view>

#include "perf/adreno/chips.h"
#include "perf/counter.h"

namespace drawmeter::perf::adreno {

struct Formulas {
  std::string_view a6xx;  // Empty where the generation has no such counter.
  std::string_view a7xx = a6xx;

  std::string_view of(Generation generation) const {
    if (generation == Generation::a8xx) return {};
    return generation == Generation::a6xx ? a6xx : a7xx;
  }
};

// A name that formulas share.
struct Term {
  std::string_view name;
  Formulas formulas;
};

struct Derived {
  std::string_view group;
  std::string_view name;
  Unit unit;
  std::string_view meaning;
  Formulas formulas;
  bool average = false;
};

// Scripts rely on the columns of a bare `adreno`, so later counters have to be asked for.
bool is_in_default_set(const Derived& derived);

std::span<const Term> terms();
std::span<const Derived> derived_counters();

}  // namespace drawmeter::perf::adreno
