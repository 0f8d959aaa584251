// One table of the report, for a spreadsheet. Its columns are the keys of the JSON's groups.
#pragma once

#include <string>

#include "report/analysis/analysis.h"

namespace drawmeter::report {

std::string csv_report(const Analysis& analysis, Dimension by, size_t top, Order order);

}  // namespace drawmeter::report
