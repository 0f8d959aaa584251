// Every scene is unharmed by being measured, and all that it executes is accounted for.
#include "tests/layer/vulkan/common.h"

namespace drawmeter::test {
namespace {

void expect_unharmed_and_counted(const std::string& arguments, const Words& option_sets) {
  const Words command = scene(arguments + " --hash");
  // The runs under us are validated, and show the scene's own faults too.
  const std::string hash = run_without_us(command, {.validation = false}).statement.hash;
  ASSERT_THAT(hash, Not(IsEmpty()));
  for (const std::string& options : option_sets) {
    SCOPED_TRACE(options);
    const VulkanRun run = measure(options, command);
    EXPECT_EQ(run.statement.hash, hash);
    expect_all_measured(run);
    for (const Row& row : run.capture.rows) {
      EXPECT_TRUE(!contains(options, "draw") || row.event_count <= 1 || row.has_flag("merged"))
          << row;
    }
  }
}

class EveryScene : public testing::TestWithParam<std::string> {};

TEST_P(EveryScene, IsUnharmedAndCounted) {
  expect_unharmed_and_counted(GetParam() + " --frames 2", {"draw", "rt", "draw,isolate"});
}

INSTANTIATE_TEST_SUITE_P(Listed, EveryScene, testing::ValuesIn(scene_names()), test_name);
INSTANTIATE_TEST_SUITE_P(
    Varied, EveryScene,
    testing::Values("basic --usage reused --submit2", "basic --pass dynamic+multiview+msaa+depth",
                    "basic --pass load+msaa+imageless", "draws --pass dynamic+depth",
                    "repeats --submit2", "wait_before_signal --submit2", "frame_boundary --submit2",

                    "secondaries --pass dynamic+multiview --usage reused",
                    "secondaries --pass multiview", "subpasses --pass classic2+multiview+msaa",
                    "own_queries --pass dynamic", "several_colors --pass dynamic",
                    "read_only_depth --pass dynamic", "stencil_layout --pass dynamic"),
    test_name);
INSTANTIATE_TEST_SUITE_P(FirstVulkan, EveryScene,
                         testing::Values("compute --api 1.0", "transfers --api 1.0+khr",
                                         "draws --api 1.0+khr --pass dynamic --submit2",
                                         "basic --api 1.0+khr --pass classic2+msaa+depth",
                                         "subpasses --api 1.0+khr --pass classic2"),
                         test_name);

TEST(Suspension, ThroughTheSecondSubmitCallIsUnharmedAndCounted) {
  if (!on_newer_stack()) skip("the validation layer 1.3.239 rejects this valid submit by itself");
  expect_unharmed_and_counted("suspended_across --submit2", {"draw", "rt", "batch"});
}

// Where a stamp may go is hardest to decide in these.
class AwkwardScene : public testing::TestWithParam<std::string> {};

TEST_P(AwkwardScene, IsUnharmedAndCountedInTheOtherModes) {
  expect_unharmed_and_counted(GetParam() + " --frames 2",
                              {"shader,isolate", "batch", "frame", "interval=3,batch_size=3"});
}

INSTANTIATE_TEST_SUITE_P(Scenes, AwkwardScene,
                         testing::Values("repeats", "secondaries", "secondaries_twice",
                                         "secondary_pass", "secondaries_nested", "subpasses",
                                         "suspended", "suspended_across", "multiview",
                                         "empty_pass"),
                         test_name);

}  // namespace
}  // namespace drawmeter::test
