// What `drawmeter doctor` looks at.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "layer/inspect/devices.h"

namespace drawmeter::cli {

struct Check {
  enum class Status : char { heading = '#', ok = '+', note = '?', fail = '!' };

  Status status;
  std::string text;
};
using Checks = std::vector<Check>;

Checks check_installation();
// It opens each counter source for a moment.
Checks check_device(const inspect::Device& device);
// Compares the capture at `path` with the `events` that ran within `elapsed`.
Checks check_capture(const std::string& path, uint64_t events, std::chrono::nanoseconds elapsed);

// To pass checks between processes. Other text, such as a driver's, is left out.
std::string to_lines(const Checks& checks);
Checks from_lines(std::string_view lines);

}  // namespace drawmeter::cli
