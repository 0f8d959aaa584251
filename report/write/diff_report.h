// A comparison as text or JSON. `limit` is the percentage that the GPU time may rise by.
#pragma once

#include <optional>
#include <string>

#include "report/analysis/gate.h"
#include "report/write/table.h"

namespace drawmeter::report {

// Of many groups some pass the 95% test by chance, so small changes are not listed.
bool is_worth_listing(const GroupChange& group, const Change& frame);

// The parts of the text, which Markdown and the page share.
std::vector<std::string> describe_sides(const Comparison& comparison);
std::string describe_judge(const Comparison& comparison);  // Empty if the user chose.
Table diff_table(const Comparison& comparison);

std::string diff_text(const Comparison& comparison, std::optional<double> limit,
                      const Screen& screen);

std::string diff_json(const Comparison& comparison, std::optional<double> limit);

}  // namespace drawmeter::report
