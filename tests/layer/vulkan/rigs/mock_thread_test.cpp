// What depends on which thread does it, or on what the collector's thread does meanwhile.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/file.h>
#include <unistd.h>

#include "tests/layer/vulkan/rigs/rig.h"

namespace drawmeter::test {
namespace {

// The scenes exit with the device alive and their last frame still running.
void expect_readback(const char* name, Launch rig, const char* readback) {
  rig.environment["MOCK_VULKAN_LATENCY_US"] = "20000";
  const RigRun run = measure_on(rig, "draw", scene(name));
  expect_exact(run);
  EXPECT_THAT(column(run.capture.metadata->queues, &QueueInfo::readback),
              testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(readback)));
}

TEST(MockThread, ADeviceOfAnotherThreadIsReadOnTheHostIfTheInstanceIsTheMainThreads) {
  expect_readback("device_thread", on_mock(), "host");
}

TEST(MockThread, ADeviceOfAnotherThreadIsReadOnTheHostIfWeArePreloaded) {
  Launch rig = on_mock();
  rig.environment["LD_PRELOAD"] = GL_LIBRARY;
  expect_readback("instance_thread", rig, "host");
}

// Nothing of ours can then run before the exit handlers of the driver.
TEST(MockThread, ADeviceIsReadOnTheGpuIfTheMainThreadNeverCallsUs) {
  expect_readback("instance_thread", on_mock(), "gpu");
}

TEST(MockThread, ADeviceWithoutHostResetsIsReadOnTheGpu) {
  expect_readback("device_thread", on_mock({{"HOST_QUERY_RESET", "0"}}), "gpu");
}

// For ThreadSanitizer: the collector changes the output's path just as the exit begins.
TEST(MockThread, AnExitWhileTheOutputStepsAsideLosesNothing) {
  for (int round = 0; round < 3; ++round) {
    const TempFolder folder;
    const int other_writer = open((folder / "capture.csv").c_str(), O_CREAT | O_CLOEXEC, 0600);
    ASSERT_EQ(flock(other_writer, LOCK_EX), 0);
    Launch rig = on_mock();
    rig.validation = false;
    VulkanProgram program("file=" + folder / "capture.csv", scene("no_cleanup --frames 2 --step"),
                          rig);
    program.run_to_frame(1);
    program.process().wait_until("the output stepped aside", [&] {
      return contains(program.process().err(), "another process is writing");
    });
    const VulkanRun run = program.finish();
    close(other_writer);

    const std::string path = folder / ("capture." + std::to_string(run.pid) + ".csv");
    expect_rows_cover(read_capture(path), run.statement.events);
    EXPECT_THAT(run.err, testing::HasSubstr("written to " + path));
    EXPECT_EQ(read_file(folder / "capture.csv"), "");
  }
}

}  // namespace
}  // namespace drawmeter::test
