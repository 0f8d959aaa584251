// Decides `diff --fail-above`. It passes only what it could judge.
#pragma once

#include <string>

#include "report/analysis/comparison.h"

namespace drawmeter::report {

enum class Outcome : uint8_t { passed, cannot_tell, regression, cannot_judge };

struct Verdict {
  Outcome outcome;
  std::string sentence;
};

// Without a limit it only describes the change, and passes.
Verdict verdict_on(const Comparison& comparison, std::optional<double> limit);

}  // namespace drawmeter::report
