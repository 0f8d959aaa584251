// Kinds of device: protected, grouped, old, tiling.
#include <gmock/gmock.h>
#include <vulkan/vulkan_core.h>

#include "tests/layer/vulkan/rigs/rig.h"

namespace drawmeter::test {
namespace {

TEST(MockDevice, ProtectedWorkIsCountedAndTheRestMeasured) {
  for (const char* host_reset : {"1", "0"}) {
    SCOPED_TRACE(host_reset);
    const RigRun run =
        measure_on(on_mock({{"HOST_QUERY_RESET", host_reset}}), "draw", scene("protected"));
    expect_accounted(run);
    EXPECT_EQ(run.capture.metadata->unmeasured, (Unmeasured{{"protected", 9}}));
    EXPECT_THAT(column(run.capture.rows, &Row::time_us), testing::Each(3.0));
    EXPECT_THAT(run.capture.frames(), testing::ElementsAre(1, 3, 5));
  }
}

TEST(MockDevice, AGroupOfTwoIsCounted) {
  const RigRun run = measure_on(on_mock({{"GROUP_SIZE", "2"}}), "draw", scene("whole-group"));
  expect_accounted(run);
  EXPECT_EQ(run.capture.metadata->unmeasured, (Unmeasured{{"device_group", 9}}));
}

TEST(MockDevice, OneGpuOfAGroupOfTwoIsMeasured) {
  expect_exact(measure_on(on_mock({{"GROUP_SIZE", "2"}}), "draw", scene("basic")));
}

// On the GPU path our command buffers join the batch, and need device masks too.
TEST(MockDevice, AGroupOfOneIsMeasured) {
  for (const char* host_reset : {"1", "0"}) {
    SCOPED_TRACE(host_reset);
    expect_exact(
        measure_on(on_mock({{"HOST_QUERY_RESET", host_reset}}), "draw", scene("whole-group")));
  }
}

TEST(MockDevice, OneOfVulkan11IsReadOnTheHostThroughTheExtension) {
  const RigRun run = measure_on(on_mock({{"API_MINOR", "1"}, {"CALL_LOG", "calls"}}), "draw",
                                scene("whole-group"));
  expect_exact(run);
  EXPECT_TRUE(contains(read_file(run.path("calls")), "vkGetQueryPoolResults"));
}

TEST(MockDevice, ObeysIntelMeasureUnlessItIsIntels) {
  Launch rig = on_mock();
  rig.environment["INTEL_MEASURE"] = "draw,file=capture.csv";
  RigRun run(run_vulkan(std::nullopt, scene("basic"), rig));
  run.capture = read_capture(run.path("capture.csv"));
  expect_exact(run);
}

struct Identity {
  const char* name;
  uint32_t vendor;
  uint32_t driver;
  bool tiler;
};

// Drivers that Debian's headers do not name yet.
constexpr uint32_t mesa_powervr = 25, honeykrisp = 26, unknown_driver = 999;

constexpr Identity identities[] = {
    {"Turnip", 0x5143, VK_DRIVER_ID_MESA_TURNIP, true},
    {"Qualcomm", 0x5143, VK_DRIVER_ID_QUALCOMM_PROPRIETARY, true},
    {"Mali", 0x13b5, VK_DRIVER_ID_ARM_PROPRIETARY, true},
    {"PanVK", 0x13b5, VK_DRIVER_ID_MESA_PANVK, true},
    {"PowerVR", 0x1010, VK_DRIVER_ID_IMAGINATION_PROPRIETARY, true},
    {"MesaPowerVR", 0x1010, mesa_powervr, true},
    {"V3DV", 0x14e4, VK_DRIVER_ID_MESA_V3DV, true},
    {"MoltenVkOnApple", 0x106b, VK_DRIVER_ID_MOLTENVK, true},
    {"Honeykrisp", VK_VENDOR_ID_MESA, honeykrisp, true},
    {"Lavapipe", VK_VENDOR_ID_MESA, VK_DRIVER_ID_MESA_LLVMPIPE, true},
    {"VenusOnMali", 0x13b5, VK_DRIVER_ID_MESA_VENUS, true},
    {"UnknownOnAdreno", 0x5143, unknown_driver, true},
    {"ANV", 0x8086, VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA, false},
    {"RADV", 0x1002, VK_DRIVER_ID_MESA_RADV, false},
    {"Nvidia", 0x10de, VK_DRIVER_ID_NVIDIA_PROPRIETARY, false},
    {"VenusOnAmd", 0x1002, VK_DRIVER_ID_MESA_VENUS, false},
    {"Unknown", 0xffff, unknown_driver, false},
};

Launch posing_as(const Identity& identity) {
  return on_mock({{"VENDOR_ID", std::to_string(identity.vendor)},
                  {"DRIVER_ID", std::to_string(identity.driver)}});
}

class MockIdentity : public testing::TestWithParam<Identity> {};

TEST_P(MockIdentity, OnlyATilersDrawsAreFlaggedTiled) {
  const RigRun run = measure_on(posing_as(GetParam()), "draw", scene("mixed --frames 1"));
  expect_exact(run);
  EXPECT_EQ(run.capture.metadata->queues.at(0).tiler, GetParam().tiler);
  EXPECT_EQ(contains(run.err, "flagged tiled"), GetParam().tiler) << run.err;
  for (const Row& row : run.capture.event_rows())
    EXPECT_EQ(row.has_flag("tiled"), GetParam().tiler && row.renderpass != 0) << row;
}

INSTANTIATE_TEST_SUITE_P(, MockIdentity, testing::ValuesIn(identities),
                         [](const auto& info) { return info.param.name; });

TEST(MockDevice, ATilersWholeOrSplitPassesAreNotFlagged) {
  for (const char* options : {"rt", "draw,isolate"}) {
    SCOPED_TRACE(options);
    const RigRun run = measure_on(posing_as(identities[0]), options, scene("mixed"));
    expect_exact(run);
    for (const Row& row : run.capture.rows) EXPECT_FALSE(row.has_flag("tiled")) << row;
  }
}

}  // namespace
}  // namespace drawmeter::test
