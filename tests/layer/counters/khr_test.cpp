// `khr`, held against the rigs' own accounts of what their GPUs did.
#include "tests/layer/counters/cells.h"

namespace drawmeter::test {
namespace {

void expect_items(const RigRun& run, const std::string& heading) {
  ASSERT_THAT(run.capture.event_rows(), Not(IsEmpty()));
  for (const Row& row : run.capture.event_rows()) {
    EXPECT_EQ(number_in(row, heading), work_in(row, run.trace).items) << row;
  }
}

TEST(KhrOnAnv, EachDrawHasTheModelsThreadsAndBusyShare) {
  for (const std::string& usage : Words{"one-time", "reused", "simultaneous"}) {
    const RigRun run = measure_on(on_anv(), "counters=khr:VS Threads Dispatched+khr:GPU Busy",
                                  scene("basic --draws 40 --usage " + usage));
    expect_exact(run);
    expect_items(run, "khr:VS Threads Dispatched");
    for (const Row& row : run.capture.event_rows()) {
      // A tick is 62.5 clocks, and the simulator rounds to whole ones.
      EXPECT_NEAR(number_in(row, "khr:GPU Busy"), 100, 0.05);
    }
  }
}

TEST(KhrOnAnv, SoHasEachDrawOfASecondary) {
  const RigRun run =
      measure_on(on_anv(), "counters=khr:VS Threads Dispatched", scene("secondaries"));
  expect_exact(run);
  for (const Row& row : run.capture.rows_of_type("draw")) {
    EXPECT_EQ(number_in(row, "khr:VS Threads Dispatched"), row.count);
  }
}

TEST(KhrOnAnv, AllIsOneSetAndTheRestIsNamed) {
  const RigRun run = measure_on(on_anv(), "counters=khr:all+stats", scene("basic"));
  EXPECT_THAT(run.messages, Contains(HasSubstr("khr: left out")));
  expect_items(run, "khr:VS Threads Dispatched");
  expect_items(run, "stats:input_vertices");
}

TEST(KhrInEveryMode, RowsHaveTheItemsThatRanInThem) {
  for (const std::string& mode : all_modes) {
    for (const std::string& name : Words{"mixed", "secondaries --usage reused", "subpasses"}) {
      SCOPED_TRACE(testing::Message() << mode << " " << name);
      expect_items(measure_on(on_mock(), mode + ",counters=khr:Items", scene(name)), "khr:Items");
    }
  }
}

TEST(Khr, AFramesPercentageIsWeighedByTimeAndItsPassesAreWhole) {
  const RigRun run = measure_on(
      on_mock(), "frame,interval=2,counters=khr:Item Share+khr:Busy Ticks", scene("mixed"));
  ASSERT_EQ(run.capture.rows.size(), 3);
  for (const Row& row : run.capture.rows) {
    const Work work = work_in(row, run.trace);
    EXPECT_EQ(number_in(row, "khr:Busy Ticks"), work.ticks);
    EXPECT_NEAR(number_in(row, "khr:Item Share"), 100.0 * work.items / work.ticks, 1e-4);
  }
}

TEST(Khr, SeveralPassesTakeTurnsByFrameAndNothingIsReplayed) {
  const RigRun run = measure_on(on_mock(), "counters=khr:Items+khr:Events+khr:bytes read",
                                scene("basic --frames 6"));
  expect_exact(run);
  EXPECT_EQ(run.trace.of_kind("draw").size(), 18);
  EXPECT_THAT(run.messages, Contains(HasSubstr("3 sets are multiplexed")));
  for (const Row& row : run.capture.event_rows()) {
    const Words headings = {"khr:Items", "khr:Events", "khr:Bytes, \"read\""};
    const double expected[] = {1.0 * row.count, 1, 2.5 * row.count};
    const size_t turn = row.frame % 3;
    EXPECT_EQ(number_in(row, headings[turn]), expected[turn]);
    EXPECT_EQ(row.counters.at(headings[(turn + 1) % 3]), "");
    EXPECT_EQ(row.counters.at(headings[(turn + 2) % 3]), "");
  }
}

TEST(Khr, TurnsKeepToOnePoolAcrossSecondaries) {
  expect_exact(measure_on(on_mock(), "counters=khr:Items+khr:Events", scene("secondaries")));
}

Launch for_whole_buffers() {
  Launch rig = on_mock();
  // The validation layer 1.3.239 miscounts the commands. The mock checks this rule too.
  if (!on_newer_stack()) rig.own_faults = {"VUID-vkCmdEndQuery-queryPool-03227"};
  return rig;
}

TEST(Khr, WideScopesAreReadInWideModes) {
  expect_items(measure_on(on_mock(), "rt,counters=khr:Pass Items", scene("mixed")),
               "khr:Pass Items");
  for (const std::string& mode : Words{"batch", "frame"}) {
    expect_items(
        measure_on(for_whole_buffers(), mode + ",counters=khr:Buffer Items", scene("mixed")),
        "khr:Buffer Items");
  }
}

TEST(Khr, WideScopesAreLeftOutOfNarrowModes) {
  const RigRun run = measure_on(on_mock(), "counters=khr:Wide+khr:Items", scene("basic"));
  expect_items(run, "khr:Items");
  EXPECT_THAT(run.messages, AllOf(Contains(HasSubstr("Buffer Items; use the mode batch or frame")),
                                  Contains(HasSubstr("Pass Items; use the mode rt"))));
}

TEST(Khr, WholeBuffersAreNotCountedAroundSecondaries) {
  const RigRun run =
      measure_on(for_whole_buffers(), "batch,counters=khr:Buffer Items", scene("secondaries"));
  expect_exact(run);
  EXPECT_THAT(cells_of(run.capture.rows, "khr:Buffer Items"), Each(""));
  EXPECT_THAT(run.messages, Contains(HasSubstr("secondary command buffers")));
}

TEST(Khr, EachFamilyHasItsOwnCounters) {
  const RigRun run = measure_on(on_mock(), "counters=khr:Items+khr:Item Share", scene("queues"));
  expect_accounted(run);
  const Rows dispatches = run.capture.rows_of_type("compute");
  for (const Row& row : dispatches) {
    EXPECT_EQ(number_in(row, "khr:Items"), work_in(row, run.trace).items);
  }
  EXPECT_THAT(cells_of(dispatches, "khr:Item Share"), Contains(""));
}

TEST(Khr, TheViewsOfAMultiviewPassAreAddedUp) {
  const RigRun run = measure_on(on_mock(), "counters=khr:Items", scene("multiview"));
  ASSERT_THAT(run.capture.event_rows(), Not(IsEmpty()));
  for (const Row& row : run.capture.event_rows()) {
    EXPECT_EQ(number_in(row, "khr:Items"), 2 * row.count);
  }
}

TEST(Khr, ARunThatIsOvertakenByTheNextHasEmptyCells) {
  Launch rig = on_anv();
  // The validation layer 1.3.239 takes a reset in the same batch for one in the same buffer.
  rig.own_faults = {"VUID-vkCmdBeginQuery-None-02863"};
  const RigRun run = measure_on(rig, "counters=khr:VS Threads Dispatched", scene("repeats"));
  expect_exact(run);
  const Rows draws = run.capture.rows_of_type("draw");
  EXPECT_THAT(cells_of(draws, "khr:VS Threads Dispatched"), AllOf(Contains(""), Contains(Not(""))));
  for (const Row& row : draws) {
    EXPECT_THAT(row.counters.at("khr:VS Threads Dispatched"),
                testing::AnyOf("", std::to_string(row.count)));
  }
}

TEST(Khr, AFullPoolLeavesEmptyCellsAndSaysSo) {
  Launch rig = on_mock();
  rig.validation = false;
  const RigRun run = measure_on(rig, "counters=khr:Items", scene("many --frames 1 --draws 16400"));
  const Words cells = cells_of(run.capture.event_rows(), "khr:Items");
  EXPECT_EQ(std::count(cells.begin(), cells.end(), "3"), 16384);
  EXPECT_EQ(std::count(cells.begin(), cells.end(), ""), 16);
  EXPECT_THAT(run.messages, Contains(HasSubstr("out of queries")));
}

TEST(Khr, WithoutItTimesAreStillMeasured) {
  const std::pair<Launch, std::string> cases[] = {
      {on_mock({{"PROFILING_BUSY", "1"}}), "are busy"},
      {on_mock({{"PERFORMANCE_QUERY", "0"}, {"VENDOR_ID", "0x8086"}}), "perf_stream_paranoid=0"}};
  for (const auto& [rig, message] : cases) {
    const RigRun run = measure_on(rig, "counters=khr", scene("basic"));
    expect_exact(run);
    EXPECT_THAT(run.messages, Contains(AllOf(HasSubstr("khr: "), HasSubstr(message))));
    EXPECT_THAT(run.capture.rows.at(0).counters, IsEmpty());
  }
}

}  // namespace
}  // namespace drawmeter::test
