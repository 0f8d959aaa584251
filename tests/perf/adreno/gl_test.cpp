// Rows with counters=adreno in GL: llvmpipe poses as freedreno, with the simulated GPU's stamps.
#include <gmock/gmock.h>

#include "tests/layer/gl/run.h"
#include "tests/perf/adreno/board.h"

namespace drawmeter::test {
namespace {

TEST(AdrenoRowsInGl, HaveTheWorkBetweenTheirStamps) {
  const Board board({"a630", "stream"}, {{"ALWAYS_BUSY", "0"}});
  gl::Conditions as_freedreno{
      .environment = board.environment(), .prefix = {ADRENO_SIM_RUN}, .below = {GL_SPY}};
  as_freedreno.environment["SPY_RENDERER"] = "FD630";
  const std::string counter = "adreno:PERF_SP_BUSY_CYCLES";
  const VulkanRun run = gl::measure("counters=" + counter, gl::scene("large_draws"), as_freedreno);
  ASSERT_EQ(run.capture.rows.size(), 15);
  const double expected = per_second("SP_BUSY_CYCLES") * 0.01;
  for (const Row& row : run.capture.rows) {
    ASSERT_TRUE(row.has_flag("sampled")) << row;
    EXPECT_NEAR(std::stod(row.counters.at(counter)), expected, expected * 0.02) << row;
    EXPECT_GE(row.time_us, 10'000);
  }
}

}  // namespace
}  // namespace drawmeter::test
