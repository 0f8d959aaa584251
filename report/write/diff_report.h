// A comparison as text or JSON. `limit` is the percentage that the GPU time may rise by.
#pragma once

#include <optional>
#include <string>

#include "report/analysis/gate.h"
#include "report/write/table.h"

namespace drawmeter::report {

std::string diff_text(const Comparison& comparison, std::optional<double> limit,
                      const Screen& screen);

std::string diff_json(const Comparison& comparison, std::optional<double> limit);

}  // namespace drawmeter::report
