// What the tests on the simulated GPU share.
#pragma once

#include <gtest/gtest.h>

#include "tests/layer/vulkan/rigs/rig.h"

namespace drawmeter::test {

// Runs on each kernel driver.
class OnKernel : public testing::TestWithParam<const char*> {
 protected:
  static bool on_xe() { return GetParam() == std::string_view("xe"); }
  static Launch rig(Environment knobs = {}) {
    knobs["XE"] = on_xe() ? "1" : "0";
    return on_anv(knobs);
  }
};

inline double cell(const Row& row, const std::string& column) {
  return std::stod(row.counters.at(column));
}

inline uint64_t total_of(const Capture& capture, const std::string& column) {
  uint64_t total = 0;
  for (const Row& row : capture.rows) total += std::stoull(row.counters.at(column));
  return total;
}

// The driver's own clears and copies run vertex shaders too.
inline uint64_t vertices_in(const Trace& trace) {
  uint64_t total = 0;
  for (const Work& work : trace.work) total += work.kind == "dispatch" ? 0 : work.items;
  return total;
}

}  // namespace drawmeter::test
