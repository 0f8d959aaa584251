// Bad input gives one clear line, and the program runs on unharmed.
#include "tests/layer/vulkan/common.h"

namespace drawmeter::test {
namespace {

const Words bad_input_scene = scene("basic --hash");

void expect_unharmed(const VulkanRun& run) {
  EXPECT_EQ(run.statement.hash,
            run_without_us(bad_input_scene, {.validation = false}).statement.hash);
}

struct BadInput {
  std::string name, options;
  Words said;
};

class Refused : public testing::TestWithParam<BadInput> {};

TEST_P(Refused, WithOneLineThatNamesItAndTheFix) {
  const VulkanRun run = run_vulkan(GetParam().options, bad_input_scene);
  ASSERT_THAT(split(run.err, '\n'), ElementsAre(testing::StartsWith("drawmeter: ")));
  for (const std::string& words : GetParam().said) EXPECT_THAT(run.err, HasSubstr(words));
  EXPECT_FALSE(exists(run.path("capture.csv")));
  expect_unharmed(run);
}

INSTANTIATE_TEST_SUITE_P(
    Options, Refused,
    testing::Values(
        BadInput{"typo", "fraem,file=capture.csv", {"fraem", "did you mean 'frame'"}},
        BadInput{"zero", "count=0", {"count=0", "1 or more"}},
        BadInput{"negative", "start=-1", {"start=-1", "0 or more"}},
        BadInput{"trailing_junk", "interval=5x", {"interval=5x", "number"}},
        BadInput{"empty_buffer", "buffer_size=0", {"buffer_size=0", "1 or more"}},
        BadInput{"file_in_no_folder", "file=absent/capture.csv", {"absent/capture.csv", "folder"}},
        BadInput{"file_is_a_folder", "file=.", {"directory", "file="}},
        BadInput{"fifo_in_no_folder", "control=absent/fifo", {"absent/fifo", "folder"}},
        BadInput{"fifo_is_a_folder", "control=.", {"control=", "not a FIFO"}},
        BadInput{"shaders_in_a_file", "shaders=/dev/null/shaders", {"shaders=", "folder"}}),
    [](const auto& info) { return info.param.name; });

TEST(BadOutput, FrameMarksAreStillKeptFromTheDriver) {
  const VulkanRun run = run_vulkan("file=absent/capture.csv", scene("frame_boundary"));
  EXPECT_THAT(run.messages, ElementsAre(HasSubstr("measuring is off")));
  EXPECT_THAT(run.validation_messages, IsEmpty());
}

TEST(BadOutput, AFullDiskIsReportedOnce) {
  const VulkanRun run = run_vulkan("file=/dev/full,quiet", bad_input_scene);
  EXPECT_THAT(run.messages, ElementsAre(AllOf(HasSubstr("/dev/full"), HasSubstr("space"))));
  expect_unharmed(run);
}

TEST(BadOutput, AFileThatCannotGrowKeepsWholeRowsAndCountsTheRest) {
  // The limit is on each file, the program's own output included; 16 KiB is some 150 rows.
  // The newer stack does not run under it, with or without us.
  const VulkanRun run =
      run_vulkan("file=capture.csv", scene("many --draws 200"),
                 {.prefix = {require_program("prlimit", "util-linux"), "--fsize=16384"},
                  .debian_stack = true});
  const Capture capture = read_capture(run.path("capture.csv"));
  EXPECT_THAT(lines_with(run.err, "cannot write"), SizeIs(1));
  EXPECT_LT(capture.events(), run.statement.events.size());
  EXPECT_FALSE(capture.metadata->complete);
  EXPECT_GT(capture.unmeasured_events(), 0);
}

Launch after_shell(const std::string& commands) {
  return {.prefix = {"sh", "-c", commands + "\nexec \"$@\"", "sh"}};
}

TEST(BadOutput, AClosedStderrRaisesNoSignal) {
  expect_unharmed(
      run_vulkan("draw", bad_input_scene, after_shell("mkfifo pipe; exec 8<>pipe 2>pipe 8<&-")));
}

TEST(BadOutput, AReaderThatLeavesIsReportedOnce) {
  const Launch launch = after_shell("mkfifo rows; (head -n 1 rows; echo gone) &");
  VulkanProgram program("file=rows,quiet", scene("basic --hash --step"), launch);
  program.run_to_frame(1);
  program.process().wait_for_output("gone");
  const VulkanRun run = program.finish();
  EXPECT_THAT(run.messages, ElementsAre(AllOf(HasSubstr("rows"), HasSubstr("reader"))));
  expect_unharmed(run);
}

TEST(BadOutput, AReaderThatNeverComesHoldsNoFrameUp) {
  const Launch launch = after_shell("mkfifo rows");
  const VulkanRun run = run_vulkan("file=rows", bad_input_scene, launch);
  EXPECT_THAT(run.messages, Contains(HasSubstr("10 events unmeasured")));
  expect_unharmed(run);
}

}  // namespace
}  // namespace drawmeter::test
