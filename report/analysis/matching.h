// Finds the same pass, label or shader in several captures, though its key may have changed.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "report/analysis/analysis.h"

namespace drawmeter::report {

struct Match {
  std::vector<const Group*> groups;  // One for each capture; null where it has none.
  std::string_view rule = "key";     // The weakest that was needed: key, name, label or position.
};

std::vector<Match> match_groups(std::span<const Analysis* const> captures, Dimension dimension);

}  // namespace drawmeter::report
