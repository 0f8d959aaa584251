// The calls that take no time on lavapipe.
#include "tests/layer/vulkan/rigs/rig.h"
#include "tests/support/pacing.h"

namespace drawmeter::test {
namespace {

void expect_slow_call(const std::string& kind, const std::string& call) {
  const RigRun run =
      measure_on(on_mock({{"SLOW_CALL", call}}), "rt", scene("late --cause " + kind));
  expect_late_for(run, kind);
  const Calls slow = calls_of(run).of(kind);
  EXPECT_THAT(slow, testing::Each(testing::Field(&CallRow::call, call)));
  EXPECT_EQ(slow.bytes(), 4096 * slow.size());
}

TEST(MockCalls, AFlushIsAnUpload) { expect_slow_call("upload", "vkFlushMappedMemoryRanges"); }

TEST(MockCalls, AnInvalidationIsAReadback) {
  expect_slow_call("readback", "vkInvalidateMappedMemoryRanges");
}

}  // namespace
}  // namespace drawmeter::test
