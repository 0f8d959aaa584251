// The report as one web page that needs nothing else.
#pragma once

#include <string>

#include "report/analysis/analysis.h"
#include "report/analysis/kept_frames.h"

namespace drawmeter::report {

// What an analysis needs for the page.
inline const std::vector<Dimension> page_dimensions = {
    Dimension::pass, Dimension::shader, Dimension::label, Dimension::draw, Dimension::type};

// Under 10 MB, whatever the capture. `kept` must have been given the analysis's rows.
std::string html_report(const Analysis& analysis, KeptFrames& kept);

}  // namespace drawmeter::report
