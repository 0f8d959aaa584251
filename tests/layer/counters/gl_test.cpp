// `stats` and `gl` in GL, on llvmpipe and on iris over the simulated kernel.
#include "tests/layer/counters/cells.h"
#include "tests/layer/gl/run.h"

namespace drawmeter::test {
namespace {

const std::string vs_threads = "gl:VS Threads Dispatched";

VulkanRun measure_on_iris(const std::string& options, const std::string& words,
                          const Environment& environment = {}) {
  VulkanRun run = gl::measure(options, gl::scene(words),
                              {.environment = environment, .prefix = {I915_SIM_RUN}});
  EXPECT_THAT(run.err, Not(HasSubstr("i915-sim:")));
  return run;
}

// Each row has the sum of the vertices that the scene says its draws had.
void expect_gl_vertices(const VulkanRun& run, const std::string& heading) {
  ASSERT_THAT(run.capture.rows, Not(IsEmpty()));
  auto event = run.statement.events.begin();
  for (const Row& row : run.capture.rows) {
    uint64_t drawn = 0;
    for (uint64_t i = 0; i < row.event_count; ++i) drawn += event++->count;
    EXPECT_EQ(number_in(row, heading), drawn) << row;
  }
}

TEST(GlStatistics, EachDrawHasItsVerticesPrimitivesAndInvocations) {
  const VulkanRun run = gl::measure("counters=stats", gl::scene("basic core"));
  gl::expect_a_row_per_event(run);
  for (const Row& row : run.capture.rows) {
    EXPECT_EQ(number_in(row, "stats:input_vertices"), row.count);
    EXPECT_EQ(number_in(row, "stats:input_primitives"), row.count / 3);
    EXPECT_EQ(number_in(row, "stats:vs_invocations"), row.count);
    EXPECT_GT(number_in(row, "stats:fs_invocations"), 0);
  }
}

TEST(GlStatistics, EveryModeAddsUpItsEvents) {
  for (const std::string& mode : Words{"shader", "rt", "batch", "frame", "isolate"}) {
    expect_gl_vertices(gl::measure(mode + ",counters=stats:input_vertices", gl::scene("basic")),
                       "stats:input_vertices");
  }
}

TEST(GlStatistics, AreNotInGlEs) {
  const VulkanRun run = gl::measure("counters=stats+gl", gl::scene("basic es"));
  gl::expect_a_row_per_event(run);
  EXPECT_THAT(run.messages, AllOf(Contains(HasSubstr("OpenGL ES has no pipeline statistics")),
                                  Contains(HasSubstr("offers no counters through GL_INTEL"))));
}

TEST(GlStatistics, YieldToTheProgramsOwnQuery) {
  const std::string alone = gl::run(std::nullopt, gl::scene("own_statistics")).out;
  EXPECT_THAT(alone, HasSubstr("current 0\nvertices 15\nlisted 18\n"));
  const VulkanRun run = gl::measure("counters=stats", gl::scene("own_statistics"));
  EXPECT_EQ(run.out, alone);
  EXPECT_THAT(cells_of(run.capture.rows, "stats:input_vertices"),
              ElementsAre("3", "", "", "12", "", ""));
  EXPECT_EQ(gl::measure("frame,counters=stats", gl::scene("own_statistics")).out, alone);
}

TEST(GlStatistics, GoUnnoticed) {
  for (const std::string& name : Words{"queries", "errors"}) {
    EXPECT_EQ(gl::measure("counters=stats", gl::scene(name)).out,
              gl::run(std::nullopt, gl::scene(name)).out);
  }
}

TEST(GlOnIris, RowsHaveTheModelsThreads) {
  const std::string counters = ",counters=stats:input_vertices+" + vs_threads;
  for (const std::string& mode : all_modes) {
    const VulkanRun run = measure_on_iris(mode + counters, "basic");
    expect_gl_vertices(run, vs_threads);
    expect_gl_vertices(run, "stats:input_vertices");
  }
}

TEST(GlOnIris, TheDefaultSetHasItsUnits) {
  const VulkanRun run = measure_on_iris("counters=gl", "basic es");
  expect_gl_vertices(run, vs_threads);
  for (const Row& row : run.capture.rows) EXPECT_NEAR(number_in(row, "gl:EU Active"), 50, 0.1);
  EXPECT_THAT(read_file(run.path("capture.csv.json")),
              HasSubstr("\"gl:EU Active\": {\n      \"unit\": \"percent\",\n"
                        "      \"additive\": false"));
}

TEST(GlOnIris, MonitorsGiveTheSame) {
  expect_gl_vertices(measure_on_iris("counters=" + vs_threads + "+gl:GPU Busy", "basic",
                                     {{"MESA_EXTENSION_OVERRIDE", "-GL_INTEL_performance_query"}}),
                     vs_threads);
}

TEST(GlOnIris, SetsTakeTurns) {
  const std::string vertices = "gl:N vertices submitted";
  const VulkanRun run = measure_on_iris("counters=" + vs_threads + "+" + vertices, "basic");
  EXPECT_THAT(run.messages, Contains(HasSubstr("2 sets are multiplexed")));
  for (const std::string& heading : {vs_threads, vertices}) {
    EXPECT_THAT(cells_of(run.capture.rows, heading), AllOf(Contains(""), Contains(Not(""))));
    for (const Row& row : run.capture.rows) {
      EXPECT_THAT(row.counters.at(heading), testing::AnyOf("", std::to_string(row.count)));
    }
  }
}

TEST(GlOnIris, YieldsToTheProgramsOwnProfiling) {
  const VulkanRun run = measure_on_iris("counters=" + vs_threads, "own_profiling");
  EXPECT_EQ(run.out,
            gl::run(std::nullopt, gl::scene("own_profiling"), {.prefix = {I915_SIM_RUN}}).out);
  EXPECT_THAT(cells_of(run.capture.rows, vs_threads), ElementsAre("3", "", ""));
  EXPECT_THAT(run.messages, Contains(HasSubstr("the program reads the driver's counters")));
}

TEST(GlOnIris, WithoutPermissionTimesAreStillMeasured) {
  const VulkanRun run =
      measure_on_iris("counters=" + vs_threads, "basic", {{"I915_SIM_PARANOID", "1"}});
  gl::expect_a_row_per_event(run);
  EXPECT_THAT(run.messages, Contains(AllOf(HasSubstr("gl: "), HasSubstr("perf_stream_paranoid"))));
}

}  // namespace
}  // namespace drawmeter::test
