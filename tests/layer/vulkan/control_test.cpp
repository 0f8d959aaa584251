// The FIFO, on scenes that are stepped frame by frame.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/layer/vulkan/common.h"

namespace drawmeter::test {
namespace {

// A write is read, at the latest, at the end of the frame that is under way.
constexpr uint64_t opening_delay = 2;

class Controlled {
 public:
  explicit Controlled(const std::string& arguments, const std::string& options = "draw",
                      const Launch& launch = {})
      : program_(options + ",control=fifo,file=capture.csv", scene(arguments + " --step"), launch) {
  }

  int open_fifo_in(uint64_t frame) {
    program_.run_to_frame(frame);
    return open(program_.path("fifo").c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
  }

  void write_in(uint64_t frame, const std::string& text) {
    const int fifo = open_fifo_in(frame);
    ASSERT_EQ(write(fifo, text.data(), text.size()), std::ssize(text));
    close(fifo);
  }

  VulkanRun finish() {
    VulkanRun run = program_.finish();
    run.capture = read_capture(run.path("capture.csv"));
    return run;
  }

 private:
  VulkanProgram program_;
};

TEST(Control, CaptureStartsOffAndTheSummarySaysHowToStartIt) {
  const VulkanRun run = Controlled("basic").finish();
  EXPECT_THAT(run.capture.rows, IsEmpty());
  EXPECT_THAT(run.messages, Contains(AllOf(HasSubstr("echo"), HasSubstr(run.path("fifo")))));
  struct stat fifo {};
  stat(run.path("fifo").c_str(), &fifo);
  EXPECT_EQ(fifo.st_mode, S_IFIFO | S_IRUSR | S_IWUSR);
}

class ControlOf : public testing::TestWithParam<std::string> {};

TEST_P(ControlOf, FiveGivesFiveWholeFrames) {
  Controlled program(GetParam() + " --frames 40", "draw",
                     {.display = contains(GetParam(), "window")});
  program.write_in(25, "5\n");
  VulkanRun run = program.finish();
  const Numbers window = numbers(25 + opening_delay, 5);
  ASSERT_EQ(run.capture.frames(), window);
  std::erase_if(run.statement.events, [&](const Event& event) {
    return event.frame < window.front() || event.frame > window.back();
  });
  const Rows rows = run.capture.event_rows();
  EXPECT_EQ(column(rows, &Row::count), column(run.statement.events, &Event::count));
  EXPECT_THAT(rows, Each(Not(Flagged("merged"))));
}

INSTANTIATE_TEST_SUITE_P(Scenes, ControlOf,
                         testing::Values("basic", "basic --usage reused",
                                         "basic --usage simultaneous --in-flight 3", "compute",
                                         "secondaries", "suspended_across", "mixed --window"),
                         test_name);

TEST(Control, AOneTimeBufferRecordedBeforeTheWriteGivesAMergedRow) {
  Controlled program("recorded_ahead --frames 10");
  program.write_in(3, "2\n");
  const Capture capture = program.finish().capture;
  EXPECT_THAT(capture.rows,
              AllOf(SizeIs(2), Each(AllOf(Flagged("merged"), Field(&Row::event_count, 3)))));
}

TEST(Control, NegativeRunsUntilZeroAndLaterWindowsAppend) {
  Controlled program("basic --frames 20");
  program.write_in(1, "-1\n");
  program.write_in(6, "0\n");
  program.write_in(12, "2\n");
  EXPECT_THAT(program.finish().capture.frames(), ElementsAre(3, 4, 5, 6, 14, 15));
}

TEST(Control, SpacesAndCarriageReturnsAreIgnored) {
  Controlled program("basic --frames 10");
  program.write_in(1, "  2 \r\n\r\n");
  const VulkanRun run = program.finish();
  EXPECT_EQ(run.capture.frames(), numbers(1 + opening_delay, 2));
  EXPECT_THAT(run.messages, Each(Not(HasSubstr("FIFO"))));
}

TEST(Control, JunkGetsOneMessageAndChangesNothing) {
  Controlled program("basic --frames 12");
  program.write_in(1, "5\n");
  program.write_in(4, "five\n");
  const VulkanRun run = program.finish();
  EXPECT_EQ(run.capture.frames(), numbers(1 + opening_delay, 5));
  EXPECT_THAT(lines_with(run.err, "five"), SizeIs(1));
}

TEST(Control, AWriterThatHoldsTheFifoOpenHoldsNothingUp) {
  Controlled program("basic --frames 12");
  const int silent = program.open_fifo_in(1);
  ASSERT_GE(silent, 0);
  program.write_in(5, "1\n");
  EXPECT_THAT(program.finish().capture.frames(), ElementsAre(5 + opening_delay));
  close(silent);
}

TEST(Control, StartAndCountStillAct) {
  Controlled program("basic --frames 12", "start=1,count=2");
  program.write_in(6, "1\n");
  EXPECT_THAT(program.finish().capture.frames(), ElementsAre(1, 2, 6 + opening_delay));
}

}  // namespace
}  // namespace drawmeter::test
