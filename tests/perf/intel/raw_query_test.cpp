// The source `intel`, on Mesa's drivers over the simulated kernel.
#include <gmock/gmock.h>

#include "tests/perf/intel/made.h"
#include "tests/perf/intel/simulated.h"

namespace drawmeter::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

TEST(RawQueries, EachVulkanDrawIsExact) {
  for (const char* words : {"mixed", "basic --usage reused", "basic --draws 700 --in-flight 3"}) {
    SCOPED_TRACE(words);
    const RigRun run =
        measure_on(on_anv({{"LATENCY_US", "1000"}}), "counters=intel+stats", scene(words));
    expect_exact_threads(run.capture);
  }
}

TEST(RawQueries, AFrameAddsUpItsQueriesBeforeTheEquationsRun) {
  const TempFolder folder;
  write_file(folder / "a.xml",
             metrics_xml(set_xml("Small", counter_xml("Mode", "A 1 READ $QueryMode UMUL") +
                                              counter_xml("Ratio", "A 6 READ A 1 READ UDIV"))));
  const RigRun run = measure_on(
      on_anv(), "frame,counters=intel+intel:Query,metrics=" + folder.path(), scene("mixed"));
  EXPECT_THAT(run.capture.rows.at(0).counters,
              testing::UnorderedElementsAre(testing::Pair("intel:Mode", "2880"),
                                            testing::Pair("intel:Ratio", "2"),
                                            testing::Pair("intel:CoreFrequency", "1200000000"),
                                            testing::Pair("intel:CoreFrequencyChanged", "0"),
                                            testing::Pair("intel:QuerySplitOccurred", "0")));
}

TEST(RawQueries, AWrapLeavesCountsExactAndNoValueAbsurd) {
  expect_nothing_absurd(
      measure_on(on_anv(about_to_wrap), "counters=intel", scene("mixed")).capture);
}

class OlderRawQueries : public OnOlderChip {
 protected:
  static Launch rig(Environment knobs = {}) {
    knobs["PCI_ID"] = GetParam();
    if (GetParam() == std::string_view("0x1616")) {
      knobs["ICD"] = "/usr/share/vulkan/icd.d/intel_hasvk_icd.x86_64.json";
    }
    return on_anv(knobs);
  }
};

TEST_P(OlderRawQueries, BAndCAreRightOrAbsent) {
  const TempFolder folder;
  expect_booleans_right_or_absent(
      measure_on(rig(), boolean_metrics(folder, GetParam()), scene("mixed")));
}

// In 600 ms, the cycles in which half of 24 EUs execute are more than 32 bits hold.
TEST_P(OlderRawQueries, ALongRowIsRightOrEmpty) {
  const RigRun run =
      measure_on(rig({{"DRAW_TICKS", "11520000"}}), "counters=intel:EuActive", scene("mixed"));
  ASSERT_FALSE(run.capture.rows_of_type("draw").empty());
  for (const Row& row : run.capture.rows_of_type("draw")) {
    if (mesa_misreads_older_chips()) {
      EXPECT_TRUE(row.counters.at("intel:EuActive").empty() && row.has_flag("disjoint")) << row;
    } else {
      EXPECT_NEAR(cell(row, "intel:EuActive"), 50, 0.1);
    }
  }
}

TEST(RawQueries, TheDriversOwnCountersAreRightOrRefusedOnGen9) {
  const std::string column = "khr:VS Threads Dispatched";
  expect_driver_threads_right_or_absent(
      measure_on(on_anv({{"PCI_ID", "0x1912"}}), "counters=" + column, scene("mixed")), column);
}

// There the driver would allocate 13 GB.
TEST(RawQueries, AreRefusedWhereMesaMisreadsTheKernelsAnswer) {
  const RigRun run = measure_on(on_anv({{"SUIT_OLD_ANV", "0"}}), "counters=intel", scene("basic"));
  const bool is_old = !std::getenv("DRAWMETER_TEST_MESA");
  EXPECT_EQ(contains(run.err, "before 23.3"), is_old) << run.err;
  is_old ? expect_exact(run) : expect_exact_threads(run.capture);
}

TEST(RawQueries, SayWhyTheyHaveNoSliceFrequency) {
  const RigRun run = measure_on(on_anv(), "counters=intel+intel:UnsliceFrequency", scene("basic"));
  EXPECT_THAT(run.messages, Contains(HasSubstr("do not hold the slice and unslice frequencies")));
  expect_exact_threads(run.capture);
}

// The simulator complains if stdin is gone at the end.
TEST(RawQueries, ARivalThatComesFirstCostsOnlyTheCounters) {
  for (const std::string source : {"intel", "khr"}) {
    SCOPED_TRACE(source);
    const RigRun run = measure_on(on_anv({{"RIVAL", "1"}}), "counters=" + source, scene("basic"));
    expect_exact(run);
    expect_no_values(run);
  }
}

TEST_P(OlderRawQueries, GivePerfcntAndTheFrequencyAndHoldPreemption) {
  const RigRun run = measure_on(rig(disturbed()), "counters=intel+intel:Query", scene("mixed"));
  expect_exact_and_marked(run.capture, /*can_be_split=*/false);
  for (const Row& row : run.capture.rows_of_type("draw")) {
    EXPECT_NEAR(cell(row, "intel:GpuTime"), row.time_us * 1000, 1);
  }
}

INSTANTIATE_TEST_SUITE_P(, OlderRawQueries, older_chips,
                         [](const auto& info) { return info.param; });

TEST(RawQueries, APerfcntThatWrapsIsExactOrEmpty) {
  const Launch rig =
      on_anv({{"PCI_ID", "0x1912"}, {"COUNTER_START", std::to_string((uint64_t{1} << 44) - 500)}});
  const RigRun run = measure_on(rig, "counters=intel:PERFCNT1", scene("mixed"));
  size_t empty = 0;
  for (const Row& row : run.capture.rows) {
    if (!is_draw(row)) continue;
    const bool is_empty = row.counters.at("intel:PERFCNT1").empty();
    empty += is_empty;
    EXPECT_TRUE(is_empty ? row.has_flag("disjoint") : cell(row, "intel:PERFCNT1") == row.count);
  }
  EXPECT_EQ(empty, 1);
}

TEST(RawQueries, AreListedBesideTheStreamsCounters) {
  Launch rig = on_anv();
  rig.validation = false;
  const std::string listing = run_without_us({DRAWMETER, "counters"}, rig).out;
  EXPECT_THAT(listing, testing::AllOf(HasSubstr("QuerySplitOccurred"), HasSubstr("TimerReports")));
}

TEST(RawQueries, NoConfigurationOfOursStaysBehind) {
  const std::string ours = "gpu/sys/class/drm/card0/metrics/2f01b241-7014-42a7-9eb6-a925cad3daba";
  EXPECT_FALSE(exists(measure_on(on_anv(), "counters=intel", scene("basic")).path(ours)));
}

TEST(RawQueries, TwoRoutesAtOnceAreExplained) {
  const RigRun run = measure_on(on_anv(), "counters=oa+intel", scene("basic"));
  EXPECT_THAT(run.messages, Contains(HasSubstr("oa: it cannot run together with intel")));
  expect_exact_threads(run.capture);
  EXPECT_THAT(measure_on(on_anv(), "counters=khr+intel", scene("basic")).messages,
              Contains(HasSubstr("intel: it cannot run together with khr")));
}

TEST(RawQueries, WithoutPermissionOrOnXeTimesAreStillMeasured) {
  for (const auto& [knob, message] :
       {std::pair{"PARANOID", "perf_stream_paranoid=0"}, {"XE", "need the i915 kernel driver"}}) {
    const RigRun run = measure_on(on_anv({{knob, "1"}}), "counters=intel", scene("basic"));
    expect_exact(run);
    EXPECT_THAT(run.messages, Contains(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace drawmeter::test
