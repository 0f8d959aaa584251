// What becomes a row, in each mode and window, and what its time is.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/layer/gl/run.h"

namespace drawmeter::test::gl {
namespace {

using namespace testing;

std::vector<uint64_t> event_counts_in_frame(const Capture& capture, uint64_t frame) {
  std::vector<uint64_t> counts;
  for (const Row& row : capture.rows) {
    if (row.frame == frame) counts.push_back(row.event_count);
  }
  return counts;
}

// The fourth row's share of its frame, in the median frame.
double share_of_heavy_row(const Capture& capture) {
  std::vector<double> shares;
  for (size_t first = 8; first + 8 <= capture.rows.size(); first += 8) {
    double total = 0;
    for (size_t i = 0; i < 8; ++i) total += capture.rows[first + i].time_us;
    shares.push_back(capture.rows[first + 3].time_us / total);
  }
  std::sort(shares.begin(), shares.end());
  return shares.at(shares.size() / 2);
}

size_t rows_flagged(const Capture& capture, const std::string& flag) {
  return std::count_if(capture.rows.begin(), capture.rows.end(),
                       [&](const Row& row) { return row.has_flag(flag); });
}

TEST(GlRows, EachModeGroupsTheEventsOfAFrame) {
  const std::pair<const char*, std::vector<uint64_t>> modes[] = {
      {"draw,interval=2", {2, 2, 1}}, {"shader", {2, 1, 1, 1}}, {"rt", {2, 2, 1}},
      {"rt,isolate", {2, 2, 1}},      {"batch", {4, 1}},        {"frame", {5}},
      {"batch_size=3", {1, 3, 1}}};
  for (const auto& [options, counts] : modes) {
    SCOPED_TRACE(options);
    const VulkanRun run = measure(options, scene("basic"));
    expect_rows_cover(run.capture, run.statement.events);
    EXPECT_EQ(event_counts_in_frame(run.capture, 2), counts);
  }
}

TEST(GlRows, AWindowThatOpensInsideAPassKnowsThePass) {
  const Rows rows = measure("start=1,count=2", scene("windowless")).capture.rows;
  EXPECT_THAT(column(rows, &Row::frame), ElementsAre(1, 2));
  EXPECT_THAT(column(rows, &Row::count), ElementsAre(6, 9));
  EXPECT_THAT(column(rows, &Row::renderpass), Each(1));
  EXPECT_THAT(column(rows, &Row::target), Each("64x48 RGBA8+D24S8"));
}

TEST(GlRows, TheBoundaryOptionSaysWhatEndsAFrame) {
  EXPECT_THAT(measure("boundary=present", scene("windowless")).capture.frames(), ElementsAre(0));
  const Capture by_flush = measure("boundary=submit", scene("basic glx")).capture;
  EXPECT_THAT(by_flush.frames(), SizeIs(Ge(6)));
  EXPECT_THAT(event_counts_in_frame(by_flush, 0), SizeIs(4));
  EXPECT_THAT(measure("frame,boundary=1ms", scene("never-flushes")).capture.frames(),
              SizeIs(Gt(1)));
}

TEST(GlRows, TheFifoOpensAWindow) {
  const Words command = scene("stepped");
  const std::string options = "control=fifo,file=capture.csv";
  VulkanProgram program(options, command, launch_for(options, command));
  program.process().wait_for_output("waiting");
  write_file(program.path("fifo"), "2\n");
  program.process().write_input(std::string(8, '\n'));
  const Capture capture = read_capture(program.finish().path("capture.csv"));
  EXPECT_THAT(capture.frames(), SizeIs(2));
  EXPECT_THAT(column(capture.rows, &Row::count), ElementsAre(3, 6, 3, 6));
}

TEST(GlRows, ABatchThatIsNeverFlushedIsCut) {
  const Capture capture = measure("draw", scene("never-flushes")).capture;
  ASSERT_EQ(capture.rows.size(), 40000);
  EXPECT_EQ(capture.rows.back().batch, 2);
  EXPECT_EQ(capture.rows.back().renderpass, 1);
}

TEST(GlRows, TheCpuLogHasALinePerEvent) {
  const VulkanRun logged = run("cpu,file=log.csv", scene("basic"));
  EXPECT_THAT(lines_with(read_file(logged.path("log.csv")), "DrawArrays"), SizeIs(25));
}

TEST(GlRows, AContextWithoutTimersSaysSoOnceAndCountsItsEvents) {
  for (const Environment& lack :
       {Environment{{"MESA_EXTENSION_OVERRIDE", "-GL_EXT_disjoint_timer_query"}},
        Environment{{"SPY_NO_BITS", "1"}}}) {
    const VulkanRun run =
        measure("quiet", scene("basic es"), {.environment = lack, .below = {GL_SPY}});
    EXPECT_THAT(run.messages, ElementsAre(HasSubstr("has no timer queries")));
    EXPECT_THAT(run.capture.metadata->unmeasured, ElementsAre(Pair("no_timestamps", 25)));
    EXPECT_THAT(run.out, Not(HasSubstr("error")));
  }
}

TEST(GlTimes, IsolateGivesAHeavyDrawItsTime) {
  const Capture capture = measure("isolate", scene("heavy")).capture;
  RecordProperty("share", std::to_string(share_of_heavy_row(capture)));
  EXPECT_GT(share_of_heavy_row(capture), 0.8);
  EXPECT_EQ(rows_flagged(capture, "tiled"), 0);
}

TEST(GlTimes, OnATilerPassesAreExactAndDrawsAreFlagged) {
  const Capture passes = measure("rt", scene("heavy passes")).capture;
  EXPECT_GT(share_of_heavy_row(passes), 0.6);
  EXPECT_EQ(rows_flagged(passes, "tiled"), 0);
  EXPECT_EQ(rows_flagged(measure("draw", scene("heavy")).capture, "tiled"), 48);
}

TEST(GlTimes, ASleepBetweenTwoDrawsIsIdleTime) {
  for (const char* options : every_mode) {
    SCOPED_TRACE(options);
    const VulkanRun run = measure(options, scene("pause pass"));
    expect_rows_cover(run.capture, run.statement.events);
    EXPECT_LT(sum_in_frame(run.capture, paused_frame, &Row::time_us), pause_us / 2);
    EXPECT_GT(sum_in_frame(run.capture, paused_frame, &Row::idle_us), pause_us / 2);
    EXPECT_EQ(rows_flagged(run.capture, "stalled"), 0);
  }
}

TEST(GlTimes, SoItIsOnARendererThatDrawsInsideEachCall) {
  const Conditions softpipe{.environment = {{"GALLIUM_DRIVER", "softpipe"}}};
  const Capture capture = measure("rt", scene("pause"), softpipe).capture;
  EXPECT_THAT(capture.metadata->queues.at(0).device, HasSubstr("softpipe"));
  EXPECT_GT(sum_in_frame(capture, paused_frame, &Row::idle_us), pause_us / 2);
  EXPECT_EQ(rows_flagged(capture, "stalled"), 0);
}

// The heavy draw is nearly all of a frame, and runs while the program sleeps or uploads.
TEST(GlTimes, WorkThatRunsDuringAPauseIsKept) {
  for (const char* words : {"pause heavy pass", "pause heavy upload"}) {
    SCOPED_TRACE(words);
    const double alone = sum_in_frame(measure("isolate", scene(words)).capture, 1, &Row::time_us);
    const Capture capture = measure("frame", scene(words)).capture;
    EXPECT_GT(sum_in_frame(capture, paused_frame, &Row::time_us), alone / 10);
  }
}

TEST(GlTimes, OnATilingGpuOnlyABatchsFirstPassIsInDoubt) {
  const Conditions mali{.environment = {{"SPY_RENDERER", "Mali-G78"}}, .below = {GL_SPY}};
  Rows rows = measure("rt,start=1,count=1", scene("basic"), mali).capture.rows;
  // Behind that name is llvmpipe, which starts on a batch at once and may wait for the rest.
  for (Row& row : rows) std::erase(row.flags, "stalled");
  EXPECT_THAT(column(rows, &Row::flags),
              ElementsAre(ElementsAre("tiled"), IsEmpty(), ElementsAre("tiled")));
}

TEST(GlTimes, AnInterruptedClockIsFlaggedAndPassedOn) {
  const VulkanRun run = measure("batch", scene("disjoint es"),
                                {.environment = {{"SPY_DISJOINT", "2"}}, .below = {GL_SPY}});
  EXPECT_THAT(column(run.capture.rows, &Row::flags),
              ElementsAre(IsEmpty(), ElementsAre("disjoint"), IsEmpty(), IsEmpty()));
  EXPECT_THAT(lines_with(run.out, "disjoint"),
              ElementsAre("disjoint 0", "disjoint 1", "disjoint 0", "disjoint 0"));
}

TEST(GlTimes, ABatchThatDrawsToMultiviewIsFlagged) {
  const Rows rows = measure("batch", scene("multiview")).capture.rows;
  EXPECT_THAT(column(rows, &Row::flags),
              ElementsAre(IsEmpty(), ElementsAre("disjoint"), IsEmpty()));
}

// Drawing there while a timer runs is an error.
TEST(GlTimes, WithoutTimestampsMultiviewEndsMeasuring) {
  const VulkanRun run = measure("batch", scene("multiview"), {.environment = without_timestamps});
  EXPECT_THAT(run.capture.metadata->unmeasured, ElementsAre(Pair("no_timestamps", 2)));
}

TEST(GlTimes, ALostContextGivesNoRows) {
  const VulkanRun run =
      measure("draw", scene("basic"), {.environment = {{"SPY_LOST", "1"}}, .below = {GL_SPY}});
  EXPECT_THAT(run.capture.metadata->unmeasured, ElementsAre(Pair("device_lost", 25)));
}

}  // namespace
}  // namespace drawmeter::test::gl
