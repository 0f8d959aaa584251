// What this machine's drivers offer, found by opening them as a program would.
#pragma once

#include <string>
#include <vector>

#include "perf/counter.h"
#include "perf/result.h"

namespace drawmeter::inspect {

// One source on one device.
struct Offer {
  std::string source;
  std::string api;     // "vulkan" or "gl"; empty for a source that needs neither.
  std::string device;  // Empty if none could be opened.
  perf::Result<perf::Catalogue> catalogue;
};

// The libraries are loaded only now, so the command runs without them. Neither needs a display.
std::vector<Offer> vulkan_offers();
std::vector<Offer> gl_offers();

}  // namespace drawmeter::inspect
