// The ways to switch the layer on and off, and where its options come from.
#include "tests/layer/vulkan/common.h"

namespace drawmeter::test {
namespace {

const Environment enabled = {{"DRAWMETER_ENABLE", "1"}};

void expect_measured_once(const Launch& launch) {
  const VulkanRun run = measure("draw", scene("mixed"), launch);
  expect_all_measured(run);
  EXPECT_THAT(lines_with(run.err, "written to"), SizeIs(1));
}

void expect_off(const Launch& launch) {
  const VulkanRun run = run_vulkan("file=capture.csv", scene("basic"), launch);
  EXPECT_FALSE(exists(run.path("capture.csv")));
  EXPECT_EQ(run.err, "");
}

TEST(SwitchingOn, ByName) { expect_measured_once({}); }

TEST(SwitchingOn, ByVariable) { expect_measured_once({.environment = enabled, .named = false}); }

TEST(SwitchingOn, BothWaysMeasureEachEventOnce) { expect_measured_once({.environment = enabled}); }

TEST(SwitchingOn, BothWaysOfferFrameBoundaries) {
  expect_all_measured(measure("draw", scene("frame_boundary"), {.environment = enabled}));
}

TEST(SwitchingOn, ByTheLoadersFilter) {
  expect_measured_once(
      {.environment = {{"VK_LOADER_LAYERS_ENABLE", "*DRAWMETER*"}}, .named = false});
}

TEST(SwitchingOn, ByTheCommandAloneOrWithTheOtherWays) {
  const Words command = {DRAWMETER_COMMAND, "run", "-o", "run.csv", "--"};
  for (const Launch& launch : {Launch{.prefix = command, .named = false},
                               Launch{.prefix = command, .environment = enabled}}) {
    const VulkanRun run = run_vulkan(std::nullopt, scene("mixed"), launch);
    expect_rows_cover(read_capture(run.path("run.csv")), run.statement.events);
  }
}

TEST(SwitchingOff, AMereInstallDoesNothing) { expect_off({.named = false}); }

TEST(SwitchingOff, AMereInstallMakesNoLoaderWarn) {
  const Launch launch{.environment = {{"VK_LOADER_DEBUG", "warn,error"}}, .validation = false};
  EXPECT_THAT(run_without_us(scene("compute"), launch).err,
              Not(testing::ContainsRegex("DRAWMETER|VkLayer_drawmeter|libdrawmeter")));
}

TEST(SwitchingOff, DisableOverridesEveryWay) {
  const Environment disabled = {{"DRAWMETER_DISABLE", "1"}};
  const Environment both = {{"DRAWMETER_DISABLE", "1"}, {"DRAWMETER_ENABLE", "1"}};
  expect_off({.environment = disabled});
  expect_off({.environment = both, .named = false});
  expect_off({.environment = both});
}

TEST(OptionSource, WithNoVariableEveryDrawGoesToStderr) {
  const VulkanRun run = run_vulkan(std::nullopt, scene("basic"));
  const Capture capture = parse_capture(run.err.substr(0, run.err.find("drawmeter: ")));
  EXPECT_THAT(capture.rows_of_type("draw"), SizeIs(9));
}

TEST(OptionSource, IntelMeasureServesOnOtherDrivers) {
  const VulkanRun run = run_vulkan(std::nullopt, scene("basic"),
                                   {.environment = {{"INTEL_MEASURE", "rt,file=intel.csv"}}});
  EXPECT_THAT(read_capture(run.path("intel.csv")).rows, SizeIs(3));
}

TEST(OptionSource, OurOwnVariableComesFirst) {
  const VulkanRun run =
      measure("rt", scene("basic"), {.environment = {{"INTEL_MEASURE", "count=1,file=intel.csv"}}});
  EXPECT_THAT(run.capture.rows, SizeIs(3));
  EXPECT_FALSE(exists(run.path("intel.csv")));
}

}  // namespace
}  // namespace drawmeter::test
