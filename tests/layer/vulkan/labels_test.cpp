// The columns of free text.
#include "tests/layer/vulkan/common.h"

namespace drawmeter::test {
namespace {

TEST(Labels, NestAcrossQueuesBuffersAndSecondaries) {
  const Rows rows = measure("draw", scene("labels --frames 2")).capture.event_rows();
  EXPECT_THAT(column(rows, &Row::label),
              ElementsAre("queue 0", "queue 0 > outer > inner", "queue 0 > outer",
                          "across > secondary", "", "queue 1", "queue 1 > outer > inner",
                          "queue 1 > outer", "across > secondary", ""));
}

TEST(Labels, ARowOfSeveralEventsHasThoseOpenAtAllOfThem) {
  EXPECT_THAT(column(measure("rt", scene("demo --frames 1")).capture.rows, &Row::label),
              ElementsAre("particles", "shadows", "world", "interface"));
}

TEST(Demo, MarksItsFrames) {
  const Capture capture = measure("rt", scene("demo --frames 3")).capture;
  EXPECT_EQ(capture.metadata->frame_kind, "marked");
  EXPECT_THAT(capture.frames(), ElementsAre(0, 1, 2));
}

TEST(Labels, OpenedBeforeTheWindowStillCount) {
  EXPECT_THAT(column(measure("start=1,count=1", scene("labels")).capture.event_rows(), &Row::label),
              ElementsAre("across > secondary", ""));
}

TEST(Labels, ThreadsKeepTheirOwn) {
  EXPECT_THAT(column(measure("rt", scene("threads --frames 1")).capture.rows, &Row::label),
              ElementsAre("thread 0", "thread 1", "thread 2"));
}

TEST(Labels, StayTextInTheCsv) {
  const Rows rows = measure("draw", scene("awkward_labels --frames 1")).capture.event_rows();
  EXPECT_THAT(column(rows, &Row::label),
              ElementsAre("a, \"b\"", "two lines and a tab", "'=1+1", "größe 影", "bad ? byte",
                          "%s%n", std::string(1024, 'x')));
  EXPECT_THAT(column(rows, &Row::name), Each("'@name, \"quoted\""));
}

TEST(Names, OfPipelinesAndTargetsAreShown) {
  const Rows rows = measure("draw", scene("names --frames 1")).capture.event_rows();
  EXPECT_THAT(column(rows, &Row::name), ElementsAre("", "terrain", "stir", ""));
  EXPECT_THAT(column(rows, &Row::target),
              ElementsAre("64x64 BGRA8 image name", "32x32 BGRA8+D32S8 4x view name", "", ""));
}

TEST(Names, ATargetIsKnownInEveryKindOfPass) {
  EXPECT_THAT(
      column(measure("rt", scene("classic_passes --frames 1")).capture.rows, &Row::target),
      ElementsAre("64x64 BGRA8", "48x48 BGRA8+D32S8", "64x64 BGRA8+D32S8 4x", "64x64 BGRA8+D32S8"));
}

}  // namespace
}  // namespace drawmeter::test
