// The report as one web page that needs nothing else.
#pragma once

#include <string>

#include "report/write/page_data.h"

namespace drawmeter::report {

// Under 10 MB, whatever the capture. `kept` must have been given the analysis's rows.
std::string html_report(const Analysis& analysis, KeptFrames& kept);

}  // namespace drawmeter::report
