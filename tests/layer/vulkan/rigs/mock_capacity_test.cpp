// More rows in flight than the default buffer holds.
#include <gmock/gmock.h>

#include "tests/layer/vulkan/rigs/rig.h"
#include "tests/support/requirements.h"

namespace drawmeter::test {
namespace {

constexpr uint64_t draws_per_frame = 1'000'000;

struct Flood {
  Metadata metadata;
  std::string messages;
  uint64_t true_draw_rows;
};

// The capture is too large for the harness's reader, so grep counts the rows of 103 ticks.
Flood measure_flood(const std::string& options) {
  Launch rig = on_mock({{"TRACE", ""}});
  rig.validation = false;
  const RigRun run(run_vulkan(options + ",file=capture.csv", scene("flood --draws 1000000"), rig));
  const std::string rows = output_of({.arguments = {require_program("grep", "grep"), "-c", "-F",
                                                    ",0.000,1.030,", run.path("capture.csv")}});
  return {read_metadata(run.path("capture.csv")), run.err, std::stoull(rows)};
}

TEST(MockCapacity, ALargeBufferHoldsThreeFramesOfAMillionDraws) {
  const Flood flood = measure_flood("draw,buffer_size=4000000");
  EXPECT_TRUE(flood.metadata.complete);
  EXPECT_EQ(flood.metadata.unmeasured, Unmeasured{});
  EXPECT_EQ(flood.true_draw_rows, 3 * draws_per_frame);
}

TEST(MockCapacity, TheDefaultCountsWhatItDropsAndNamesTheOption) {
  const Flood flood = measure_flood("draw");
  EXPECT_TRUE(flood.metadata.complete);
  EXPECT_EQ(flood.metadata.unmeasured, (Unmeasured{{"buffer_full", 2 * draws_per_frame}}));
  EXPECT_EQ(flood.true_draw_rows, draws_per_frame);
  EXPECT_THAT(flood.messages, testing::HasSubstr("raise buffer_size"));
}

}  // namespace
}  // namespace drawmeter::test
