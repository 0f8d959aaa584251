// Where rows begin and end. A frame of the scene `mixed` has seven events:
//   buffer 1: a pass of two draws, a change of shader, two more draws; a pass of one draw
//   buffer 2: a dispatch and a fill
#include "tests/layer/vulkan/common.h"

namespace drawmeter::test {
namespace {

// Each row as "TYPE EVENT_COUNT".
Words outline(const std::string& options, const std::string& arguments, const Launch& launch = {}) {
  const VulkanRun run = measure(options, scene(arguments), launch);
  expect_all_measured(run);
  Words rows;
  for (const Row& row : run.capture.rows)
    rows.push_back(row.type + " " + std::to_string(row.event_count));
  return rows;
}

TEST(Modes, DrawGivesARowPerEventAndPassEdge) {
  EXPECT_THAT(
      outline("draw", "mixed --frames 1"),
      ElementsAre("pass begin 0", "draw 1", "draw 1", "draw 1", "draw indexed 1", "pass end 0",
                  "pass begin 0", "draw 1", "pass end 0", "compute 1", "clear 1"));
}

TEST(Modes, ShaderGivesARowPerChangeOfShaders) {
  EXPECT_THAT(outline("shader", "mixed --frames 1"),
              ElementsAre("draw 2", "draw 2", "draw 1", "compute 1", "clear 1"));
}

TEST(Modes, RtGivesARowPerPassAndStretch) {
  EXPECT_THAT(outline("rt", "mixed --frames 1"), ElementsAre("draw 4", "draw 1", "compute 2"));
}

TEST(Modes, RtGivesARowToAPassThatOnlyClears) {
  EXPECT_THAT(outline("rt", "empty_pass --frames 1"), ElementsAre("pass begin 0", "draw 3"));
}

TEST(Modes, BatchGivesARowPerCommandBuffer) {
  EXPECT_THAT(outline("batch", "mixed --frames 1"), ElementsAre("draw 5", "compute 2"));
}

TEST(Modes, FrameGivesARowPerFrameTheLastIncluded) {
  EXPECT_THAT(outline("frame", "mixed --frames 2 --window", {.display = true}),
              ElementsAre("draw 7", "draw 7"));
}

TEST(Modes, FrameGivesItsRowWithACountOfOne) {
  EXPECT_THAT(measure("frame,count=1", scene("basic")).capture.rows,
              ElementsAre(Field(&Row::event_count, 3)));
}

TEST(Modes, TheFinestOfSeveralWinsWithAWarning) {
  const VulkanRun run = measure("frame,rt", scene("mixed --frames 1"));
  EXPECT_EQ(run.capture.metadata->mode, "rt");
  EXPECT_THAT(run.capture.rows, SizeIs(3));
  EXPECT_THAT(run.messages, Contains(HasSubstr("several modes")));
}

TEST(Modes, TypeAndModeNameAModeInAnyCase) {
  for (const char* options : {"type=batch", " Mode = \"BATCH\" "}) {
    EXPECT_THAT(outline(options, "mixed --frames 1"), ElementsAre("draw 5", "compute 2"));
  }
}

TEST(Interval, JoinsDrawsUpToThePassEnd) {
  EXPECT_THAT(outline("draw,interval=3", "basic --frames 1 --draws 7"),
              ElementsAre("pass begin 0", "draw 3", "draw 3", "draw 1", "pass end 0"));
}

TEST(Interval, JoinsShaderChanges) {
  EXPECT_THAT(outline("shader,interval=2", "mixed --frames 1"),
              ElementsAre("draw 4", "draw 1", "compute 2"));
}

TEST(Interval, JoinsPassesWithinABuffer) {
  EXPECT_THAT(outline("rt,interval=2", "mixed --frames 1"), ElementsAre("draw 5", "compute 2"));
}

TEST(Interval, JoinsBatchesAndKeepsTheRemainder) {
  // One submit of a dispatch and three passes.
  EXPECT_THAT(outline("batch,interval=3", "repeats --frames 1"),
              ElementsAre("compute 7", "draw 3"));
}

TEST(Interval, JoinsFramesAndKeepsTheRemainder) {
  EXPECT_THAT(outline("frame,interval=2", "basic --frames 5"),
              ElementsAre("draw 6", "draw 6", "draw 3"));
}

TEST(Flags, RowsInsideAPassAreTiledAndTheSummarySaysWhatThatMeans) {
  const VulkanRun run = measure("draw", scene("mixed --frames 1"));
  EXPECT_TRUE(run.capture.metadata->queues.at(0).tiler);
  for (const Row& row : run.capture.rows)
    EXPECT_EQ(row.has_flag("tiled"), row.renderpass != 0) << row;
  EXPECT_THAT(run.messages, Contains(AllOf(HasSubstr("tiled"), HasSubstr("isolate"))));
}

TEST(Flags, AWholePassIsNotTiled) {
  EXPECT_THAT(measure("rt", scene("mixed")).capture.rows, Each(Field(&Row::flags, IsEmpty())));
}

TEST(Flags, ABarrierMarksTheRowBeforeIt) {
  std::vector<bool> marked;
  for (const Row& row : measure("draw", scene("dispatches --frames 1")).capture.rows) {
    marked.push_back(row.has_flag("barrier"));
  }
  EXPECT_THAT(marked, ElementsAre(false, true, true, false));
}

TEST(Flags, OurOwnBarriersMarkNothing) {
  EXPECT_THAT(measure("isolate", scene("mixed")).capture.rows, Each(Field(&Row::flags, IsEmpty())));
}

}  // namespace
}  // namespace drawmeter::test
