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

inline bool is_draw(const Row& row) {
  return row.type.starts_with("draw") || row.type.starts_with("Draw");
}

inline double cell(const Row& row, const std::string& column) {
  return std::stod(row.counters.at(column));
}

// Each draw takes 3 ms however many vertices it has, so neighbours differ in their rates.
inline const Environment draws_of_3ms = {{"DRAW_TICKS", "57601"}, {"VERTEX_TICKS", "0"}};

inline void expect_exact_threads(const Capture& capture) {
  size_t draws = 0;
  for (const Row& row : capture.rows) {
    if (!is_draw(row)) continue;
    ++draws;
    EXPECT_EQ(cell(row, "intel:VsThreads"), row.count) << row;
    EXPECT_EQ(cell(row, "intel:RasterizedPixels"), row.count * 16) << row;
    EXPECT_TRUE(row.flags.empty()) << row;
  }
  EXPECT_GT(draws, 0);
}

inline const Environment about_to_wrap = {
    {"CLOCK_START", std::to_string((uint64_t{1} << 32) - 600'000)},
    {"COUNTER_START", std::to_string((uint64_t{1} << 40) - 50)},
    {"DRAW_TICKS", "57601"}};

inline void expect_nothing_absurd(const Capture& capture) {
  size_t wrapped = 0;
  for (const Row& row : capture.rows) {
    if (!is_draw(row)) continue;
    EXPECT_EQ(cell(row, "intel:VsThreads"), row.count) << row;
    if (row.counters.at("intel:GpuTime").empty()) {
      ++wrapped;
      EXPECT_TRUE(row.has_flag("disjoint"));
    } else {
      EXPECT_LT(cell(row, "intel:GpuTime"), 4e6);
    }
  }
  EXPECT_LE(wrapped, 1);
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
