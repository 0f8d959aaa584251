// The two forms in which `drawmeter counters` prints.
#pragma once

#include <span>
#include <string>

#include "layer/inspect/devices.h"
#include "report/table.h"

namespace drawmeter::cli {

std::string counters_tree(std::span<const inspect::Offer> offers, const report::Screen& screen);
std::string counters_json(std::span<const inspect::Offer> offers);

}  // namespace drawmeter::cli
