// What a reader on another machine must be told of how captures were made.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/analysis/analysis.h"

namespace drawmeter::report {

struct Fact {
  std::string name;
  std::string value;
};

// The command, the device and the driver, as far as the .json files tell.
std::vector<Fact> origin_of(std::span<const Analysis> captures);

// The same of two sides. What they share is said once.
std::vector<Fact> origin_of(std::span<const Analysis> base, std::span<const Analysis> changed);

}  // namespace drawmeter::report
