// The source `oa` in programs, on Mesa's drivers over the simulated kernel.
#include <gmock/gmock.h>

#include "tests/perf/intel/made.h"
#include "tests/perf/intel/simulated.h"

namespace drawmeter::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Oa : public OnKernel {};

void expect_draws_within_2_percent(const RigRun& run) {
  size_t draws = 0;
  for (const Row& row : run.capture.rows) {
    if (!is_draw(row)) continue;
    ++draws;
    EXPECT_NEAR(cell(row, "oa:VsThreads"), row.count, row.count * 0.02) << row;
    EXPECT_NEAR(cell(row, "oa:GpuTime"), row.time_us * 1000, 1) << row;
    EXPECT_NEAR(cell(row, "oa:EuActive"), 50, 0.1) << row;
    EXPECT_THAT(row.flags, Contains("sampled"));
    EXPECT_FALSE(row.has_flag("disjoint"));
  }
  EXPECT_EQ(draws, 15);
}

TEST_P(Oa, ADrawOf3msIsWithin2Percent) {
  const RigRun run = measure_on(rig(draws_of_3ms), "counters=oa,period=20us", scene("mixed"));
  expect_draws_within_2_percent(run);
  EXPECT_THAT(run.messages, testing::Not(Contains(HasSubstr("oa:"))));
  EXPECT_EQ(names_in(run.path("gpu/sys/class/drm/card0/metrics")).size(),
            names_in(run_without_us(scene("basic"), rig()).path("gpu/sys/class/drm/card0/metrics"))
                .size());
}

TEST_P(Oa, AlsoAcrossTheWrapsOfClocksAndCounters) {
  for (const int bits : {32, 36}) {
    Environment knobs = draws_of_3ms;
    const uint64_t wrap = uint64_t{1} << bits;
    knobs["CLOCK_START"] = std::to_string(wrap - 600'000);
    knobs["COUNTER_START"] = std::to_string((uint64_t{1} << 40) - 4000);
    const RigRun run = measure_on(rig(knobs), "counters=oa,period=20us", scene("mixed"));
    expect_draws_within_2_percent(run);
    EXPECT_LT(run.capture.rows.front().draw_start, wrap);
    EXPECT_GT(run.capture.rows.back().draw_start, wrap);
  }
}

TEST_P(Oa, TheWorkOfAContextThatCutsInIsLeftOut) {
  Environment knobs = draws_of_3ms;
  knobs["PREEMPT_AT"] = "3";
  const RigRun run = measure_on(rig(knobs), "counters=oa,period=20us", scene("mixed"));
  const Row row = run.capture.rows_of_type("draw").at(2);
  EXPECT_NEAR(row.time_us, 6000, 1);
  EXPECT_NEAR(cell(row, "oa:GpuTime"), 3e6, 1000);
  EXPECT_NEAR(cell(row, "oa:VsThreads"), row.count, row.count * 0.02);
}

TEST_P(Oa, TotalsAreConservedInEveryMode) {
  for (const std::string mode : {"draw", "batch", "frame"}) {
    const RigRun run =
        measure_on(rig({{"LATENCY_US", "2000"}}), mode + ",counters=oa:VsThreads,period=1ms",
                   scene("basic --draws 50 --in-flight 3 --pass load"));
    uint64_t drawn = 0;
    for (const Work& work : run.trace.of_kind("draw")) drawn += work.items;
    EXPECT_EQ(total_of(run.capture, "oa:VsThreads"), drawn) << mode;
  }
}

TEST_P(Oa, AFramesRowsDoNotWaitForTheNextFrame) {
  VulkanProgram program("file=a.csv,counters=oa", scene("basic --step"), rig());
  program.run_to_frame(1);
  const std::string path = program.path("a.csv");
  program.process().wait_until("the first frame's rows", [&] {
    return exists(path) && lines_with(read_file(path), ",draw,").size() == 3;
  });
  EXPECT_THAT(lines_with(read_file(path), ",draw,"), testing::Each(HasSubstr("sampled")));
  program.run_to_frame(2);
  program.finish();
}

TEST_P(Oa, RowsWithALossAreFlaggedAndNoDeltaSpansALostBuffer) {
  for (const std::string knob : {"REPORT_LOST_EVERY", "BUFFER_LOST_EVERY"}) {
    Environment knobs = draws_of_3ms;
    knobs[knob] = "3000";
    const RigRun run = measure_on(rig(knobs), "counters=oa:VsThreads,period=20us", scene("mixed"));
    const Rows draws = run.capture.rows_of_type("draw");
    EXPECT_FALSE(draws.back().has_flag("disjoint"));
    EXPECT_TRUE(std::ranges::any_of(run.capture.rows,
                                    [](const Row& row) { return row.has_flag("disjoint"); }));
    for (const Row& row : draws) {
      if (knob == "BUFFER_LOST_EVERY" && row.has_flag("disjoint")) {
        EXPECT_EQ(row.counters.at("oa:VsThreads"), "");
      } else {
        EXPECT_NEAR(cell(row, "oa:VsThreads"), row.count, row.count * 0.02) << row;
      }
    }
  }
}

TEST_P(Oa, WithoutPermissionTimesAreStillMeasured) {
  const RigRun run = measure_on(rig({{"PARANOID", "1"}}), "counters=oa", scene("basic"));
  expect_exact(run);
  EXPECT_THAT(run.messages, Contains(HasSubstr(on_xe() ? "dev.xe.observation_paranoid=0"
                                                       : "dev.i915.perf_stream_paranoid=0")));
  const RigRun capable =
      measure_on(rig({{"PARANOID", "1"}, {"CAP_PERFMON", "1"}}), "counters=oa", scene("basic"));
  EXPECT_GT(total_of(capable.capture, "oa:VsThreads"), 0);
}

TEST_P(Oa, AMetricFileGivesItsOwnCounters) {
  const TempFolder folder;
  write_file(folder / "a.xml",
             metrics_xml(set_xml("Small", counter_xml("PerEu", "A 1 READ $EuCoresTotalCount UMUL") +
                                              counter_xml("Top", "$GpuMaxFrequency"))));
  const RigRun run =
      measure_on(rig(), "frame,counters=oa:small+oa:UnsliceFrequency,metrics=" + folder.path(),
                 scene("mixed"));
  const Row& row = run.capture.rows.at(0);
  EXPECT_EQ(cell(row, "oa:PerEu"), 2880 * 96);
  EXPECT_EQ(cell(row, "oa:Top"), 1.2e9);
  EXPECT_EQ(cell(row, "oa:UnsliceFrequency"), 1.2e9);
}

INSTANTIATE_TEST_SUITE_P(, Oa, testing::Values("i915", "xe"),
                         [](const auto& info) { return info.param; });

TEST(OaOnGen11, KeepsAllSubslicesRunningOrSaysThatItCannot) {
  for (const bool can_pin : {true, false}) {
    Environment knobs = draws_of_3ms;
    knobs.insert(
        {{"PCI_ID", "0x8a52"}, {"PERF_REVISION", can_pin ? "4" : "3"}, {"SLOWER_AT", "2"}});
    const RigRun run =
        measure_on(on_anv(knobs), "counters=oa+oa:Reports,period=20us", scene("mixed"));
    const Rows draws = run.capture.rows_of_type("draw");
    EXPECT_NEAR(draws.at(0).time_us, can_pin ? 3000 : 6000, 1);
    EXPECT_EQ(contains(run.err, "half its subslices"), !can_pin);
    EXPECT_EQ(cell(draws.at(0), "oa:SliceFrequency"), 1.2e9);
    EXPECT_EQ(cell(draws.at(1), "oa:UnsliceFrequency"), 0.6e9);
    EXPECT_NEAR(cell(draws.at(1), "oa:TimerReports"), draws.at(1).time_us / (256 / 19.2), 1);
  }
}

TEST(OaElsewhere, OnAnotherMakersGpuTimesAreStillMeasured) {
  const VulkanRun run = measure("counters=oa", scene("basic"));
  EXPECT_THAT(run.messages, Contains(HasSubstr("is not an Intel GPU")));
  EXPECT_EQ(run.capture.rows_of_type("draw").size(), 9);
}

}  // namespace
}  // namespace drawmeter::test
