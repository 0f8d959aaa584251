// A comparison as one page that loads nothing else.
#pragma once

#include <optional>
#include <string>

#include "report/analysis/comparison.h"

namespace drawmeter::report {

std::string diff_html(const Comparison& comparison, std::optional<double> limit);

}  // namespace drawmeter::report
