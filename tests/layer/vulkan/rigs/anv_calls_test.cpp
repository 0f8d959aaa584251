// Unlike lavapipe, Intel's driver has a pipeline cache.
#include "tests/layer/vulkan/rigs/rig.h"
#include "tests/support/pacing.h"

namespace drawmeter::test {
namespace {

TEST(AnvCalls, ACacheHitIsNotedWhereTheDriverTellsOfOne) {
  Launch rig = on_anv();
  rig.environment["MESA_SHADER_CACHE_DISABLE"] = "true";
  const RigRun run = measure_on(rig, "draw", scene("cached_pipeline"));
  ASSERT_THAT(lines_with(run.out, "cache "), testing::ElementsAre("cache miss", "cache hit"));
  const Calls compiles = calls_of(run).of("vkCreateGraphicsPipelines");
  ASSERT_EQ(compiles.size(), 3);
  EXPECT_EQ(compiles[2].name, compiles[1].name + " cached");
}

}  // namespace
}  // namespace drawmeter::test
