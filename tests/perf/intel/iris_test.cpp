// Both sources in GL, on Mesa's iris over the simulated kernel.
#include <gmock/gmock.h>

#include "tests/layer/gl/run.h"
#include "tests/perf/intel/simulated.h"

namespace drawmeter::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

VulkanRun on_iris(const std::string& options, const std::string& words,
                  const Environment& knobs = {}) {
  const Launch rig = on_anv(knobs);
  VulkanRun run = gl::measure(options, gl::scene(words),
                              {.environment = rig.environment, .prefix = rig.prefix});
  EXPECT_FALSE(contains(run.err, "i915-sim:")) << run.err;
  return run;
}

// GL's stamps are nanoseconds in 36 bits, so they wrap at other moments than the GPU's clock.
TEST(OaInGl, ADrawOf3msIsWithin2PercentAtAnyUptimeAndAcrossWraps) {
  constexpr uint64_t one = 1, stamp_wrap = (one << 36) * 192 / 10000;
  for (const uint64_t moment :
       {one << 24, stamp_wrap, (one << 32) * 7 + 12345678, one << 32, one << 36}) {
    SCOPED_TRACE(moment);
    Environment knobs = draws_of_3ms;
    knobs["CLOCK_START"] = std::to_string(moment - 400'000);
    knobs["COUNTER_START"] = std::to_string((one << 40) - 4000);
    const VulkanRun run = on_iris("counters=oa:VsThreads,period=20us", "large_draws", knobs);
    ASSERT_EQ(run.capture.rows.size(), 15);
    size_t disjoint = 0;
    for (const Row& row : run.capture.rows) {
      disjoint += row.has_flag("disjoint");
      if (row.has_flag("disjoint")) continue;
      EXPECT_NEAR(cell(row, "oa:VsThreads"), row.count, row.count * 0.02) << row;
    }
    // There the driver's own stamps jump, and a stamp belongs to two rows.
    EXPECT_LE(disjoint, moment % (one << 32) == 0 ? 2 : 0);
  }
}

TEST(RawQueriesInGl, EachDrawIsExact) {
  const VulkanRun run = on_iris("counters=intel+intel:Query", "basic");
  expect_exact_threads(run.capture);
  EXPECT_EQ(cell(run.capture.rows.at(0), "intel:CoreFrequency"), 1.2e9);
}

TEST(RawQueriesInGl, AWrapLeavesCountsExactAndNoConfigurationStaysBehind) {
  const VulkanRun run = on_iris("counters=intel", "basic", about_to_wrap);
  expect_nothing_absurd(run.capture);
  EXPECT_FALSE(
      exists(run.path("gpu/sys/class/drm/card0/metrics/2f01b241-7014-42a7-9eb6-a925cad3daba")));
}

TEST(RawQueriesInGl, ARivalOrNoPermissionIsExplained) {
  EXPECT_THAT(on_iris("counters=gl+intel", "basic").messages,
              Contains(HasSubstr("intel: it cannot run together with gl")));
  const VulkanRun run = on_iris("counters=intel", "basic", {{"PARANOID", "1"}});
  EXPECT_EQ(run.capture.rows.size(), 25);
  EXPECT_THAT(run.messages, Contains(HasSubstr("perf_stream_paranoid=0")));
}

}  // namespace
}  // namespace drawmeter::test
