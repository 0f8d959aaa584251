// A report or a comparison in Markdown, short enough for a pull request.
#pragma once

#include "report/analysis/comparison.h"
#include "report/write/text_report.h"

namespace drawmeter::report {

std::string markdown_report(const Analysis& analysis, const TextRequest& request);

std::string diff_markdown(const Comparison& comparison, std::optional<double> limit);

}  // namespace drawmeter::report
