// What the tests on the simulated GPU share.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/layer/vulkan/rigs/rig.h"
#include "tests/perf/intel/made.h"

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

// Those before gen12, by the simulator's PCI_ID.
class OnOlderChip : public testing::TestWithParam<const char*> {
 protected:
  // The second draw has the GPU slow down, and the third is preempted if that is allowed.
  static Environment disturbed() {
    return {{"PCI_ID", GetParam()}, {"SLOWER_AT", "2"}, {"PREEMPT_AT", "3"}};
  }

  static void expect_exact_and_marked(const Capture& capture, bool can_be_split) {
    expect_exact_threads(capture);
    size_t nth = 0;
    for (const Row& row : capture.rows) {
      if (!is_draw(row)) continue;
      SCOPED_TRACE(++nth);
      const bool split = can_be_split && nth == 3;
      EXPECT_NEAR(cell(row, "intel:EuStall"), 25, 0.1);
      EXPECT_EQ(cell(row, "intel:CoreFrequency"), nth == 1 ? 1.2e9 : 0.6e9);
      EXPECT_EQ(cell(row, "intel:CoreFrequencyChanged"), nth == 2);
      EXPECT_EQ(cell(row, "intel:QuerySplitOccurred"), split);
      // Nothing takes the other context's share out of these.
      const uint64_t vertices = row.count + (split ? 100'000 : 0);
      EXPECT_EQ(cell(row, "intel:PERFCNT1"), vertices);
      EXPECT_EQ(cell(row, "intel:PERFCNT2"), 2 * vertices);
    }
  }
};

// From 24.2 on, Mesa adds up the reports of gen8 to 11 as if they were Haswell's.
inline bool mesa_misreads_older_chips() { return std::getenv("DRAWMETER_TEST_MESA") != nullptr; }

// A metric file whose counters are B0, C0 and C2 as they are.
inline std::string boolean_metrics(const TempFolder& folder, const std::string& pci_id) {
  const std::string counters = counter_xml("Clocks", "GPU_CLOCK 0 READ") +
                               counter_xml("B0", "B 0 READ") + counter_xml("C0", "C 0 READ") +
                               counter_xml("C2", "C 2 READ");
  const char* chipset = pci_id == "0x1616" ? "BDW" : pci_id == "0x1912" ? "SKLGT2" : "ICL";
  write_file(folder / "a.xml", metrics_xml(set_xml("Small", counters, chipset)));
  return "counters=intel,metrics=" + folder / "a.xml";
}

inline void expect_booleans_right_or_absent(const VulkanRun& run) {
  const bool has_c = !mesa_misreads_older_chips();
  EXPECT_EQ(contains(run.err, "drops the C counters"), !has_c) << run.err;
  size_t draws = 0;
  for (const Row& row : run.capture.rows) {
    if (!is_draw(row)) continue;
    ++draws;
    EXPECT_NEAR(cell(row, "intel:B0"), cell(row, "intel:Clocks") / 10, 2) << row;
    ASSERT_EQ(row.counters.contains("intel:C0"), has_c) << row;
    if (!has_c) continue;
    EXPECT_EQ(cell(row, "intel:C0"), 1) << row;
    EXPECT_EQ(cell(row, "intel:C2"), row.count) << row;
  }
  EXPECT_GT(draws, 0);
}

// Mesa's own equations are right, or the source is refused.
inline void expect_driver_threads_right_or_absent(const VulkanRun& run, const std::string& column) {
  const bool is_refused = mesa_misreads_older_chips();
  EXPECT_EQ(contains(run.err, "use counters=intel or counters=oa"), is_refused) << run.err;
  for (const Row& row : run.capture.rows) {
    ASSERT_EQ(row.counters.contains(column), !is_refused);
    if (is_draw(row) && !is_refused) {
      EXPECT_EQ(cell(row, column), row.count) << row;
    }
  }
}

inline void expect_no_values(const VulkanRun& run) {
  EXPECT_TRUE(contains(run.err, "busy")) << run.err;
  EXPECT_FALSE(run.capture.rows.empty());
  for (const Row& row : run.capture.rows) {
    for (const auto& [name, text] : row.counters) EXPECT_EQ(text, "") << name;
  }
}

inline const auto older_chips = testing::Values("0x1616", "0x1912", "0x8a52");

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
