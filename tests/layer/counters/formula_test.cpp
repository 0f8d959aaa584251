// Users' formulas in a capture.
#include "tests/layer/counters/cells.h"

namespace drawmeter::test {
namespace {

TEST(UserColumns, AreComputedAfterRowsMergeAndAskForTheirCounters) {
  for (const std::string mode : {"draw", "rt", "frame"}) {
    SCOPED_TRACE(mode);
    const RigRun run = measure_on(on_anv(),
                                  mode +
                                      ",formula=rate=stats:Input_Vertices/"
                                      "time_us,formula=each=stats:input_vertices/event_count",
                                  scene("basic"));
    size_t checked = 0;
    for (const Row& row : run.capture.event_rows()) {
      const double vertices = number_in(row, "stats:input_vertices");
      checked += vertices > 0;
      EXPECT_DOUBLE_EQ(number_in(row, "user:rate"), vertices / row.time_us);
      EXPECT_DOUBLE_EQ(number_in(row, "user:each"), vertices / row.event_count);
    }
    EXPECT_GE(checked, 3);
    EXPECT_THAT(read_file(run.path("capture.csv.json")),
                HasSubstr("\"formula\": \"stats:Input_Vertices/time_us\""));
  }
}

TEST(UserColumns, NeedNoCountersAndAreEmptyWithoutAValue) {
  const RigRun run = measure_on(
      on_mock(), "formula=half=count/2,formula=per=1/event_count,formula=lost=stats:nonsense+1",
      scene("basic"));
  ASSERT_THAT(run.capture.rows_of_type("pass begin"), Not(IsEmpty()));
  for (const Row& row : run.capture.rows) {
    EXPECT_EQ(number_in(row, "user:half"), row.count / 2.0);
    EXPECT_EQ(row.counters.at("user:per"), row.event_count == 0 ? "" : "1");
    EXPECT_EQ(row.counters.at("user:lost"), "");
  }
  EXPECT_THAT(
      run.messages,
      Contains(HasSubstr("user:lost stays empty, since no column is called 'stats:nonsense'")));
}

}  // namespace
}  // namespace drawmeter::test
