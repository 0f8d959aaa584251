// The layer on Mesa's Intel driver, held against the simulated GPU's own account.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/layer/vulkan/rigs/rig.h"
#include "tests/support/requirements.h"

namespace drawmeter::test {
namespace {

using testing::Each;
using testing::IsEmpty;

constexpr uint64_t clock_wrap = uint64_t{1} << 36;

// Stricter than expect_exact: a draw's row holds that draw and nothing else.
void expect_each_draw_has_its_own_time(const RigRun& run) {
  const Rows rows = run.capture.rows_of_type("draw");
  const std::vector<Work> draws = run.trace.of_kind("draw");
  ASSERT_EQ(rows.size(), draws.size());
  ASSERT_FALSE(rows.empty());
  for (size_t i = 0; i < rows.size(); ++i) {
    EXPECT_EQ(rows[i].count, draws[i].items);
    EXPECT_EQ(rows[i].draw_start, draws[i].start);
    EXPECT_EQ(printed_time(rows[i]), run.trace.printed_us(draws[i].ticks));
    EXPECT_THAT(rows[i].flags, IsEmpty());
  }
}

class AnvUsage : public testing::TestWithParam<const char*> {
 protected:
  static void check(const Launch& rig, const std::string& arguments) {
    const RigRun run =
        measure_on(rig, "draw", scene("basic " + arguments + " --usage " + GetParam()));
    expect_exact(run);
    expect_each_draw_has_its_own_time(run);
  }
};

TEST_P(AnvUsage, EachDrawHasTheTracesTime) { check(on_anv(), "--frames 4 --draws 200"); }

TEST_P(AnvUsage, AlsoWhileFramesArePending) {
  check(on_anv({{"LATENCY_US", "20000"}}), "--frames 9 --in-flight 3 --submit2");
}

TEST_P(AnvUsage, AlsoAcrossTheClocksWrap) {
  // Draws so long that the wrap falls inside one of them.
  const Launch rig =
      on_anv({{"CLOCK_START", std::to_string(clock_wrap - 4'500'000)}, {"DRAW_TICKS", "1000000"}});
  const RigRun run =
      measure_on(rig, "draw", scene(std::string("basic --pass load --usage ") + GetParam()));
  expect_exact(run);
  expect_each_draw_has_its_own_time(run);
  EXPECT_TRUE(std::ranges::any_of(run.capture.rows, [](const Row& row) {
    return row.draw_start < clock_wrap && row.draw_end > clock_wrap;
  }));
}

INSTANTIATE_TEST_SUITE_P(, AnvUsage, testing::Values("one-time", "reused", "simultaneous"),
                         [](const auto& info) { return split(info.param, '-')[0]; });

// A tick of 52.083 ns is no float, and the error shows only in long times.
TEST(Anv, ADrawOfSecondsIsStillExact) {
  const RigRun run = measure_on(on_anv({{"DRAW_TICKS", "100000000"}}), "draw", scene("basic"));
  expect_each_draw_has_its_own_time(run);
}

TEST(Anv, VkcubeHasTwentyTrueDraws) {
  Launch rig = on_anv({{"LATENCY_US", "1000"}});
  rig.display = true;
  const RigRun run =
      measure_on(rig, "draw", {require_program("vkcube", "vulkan-tools"), "--c", "20"});
  expect_each_draw_has_its_own_time(run);
  const Rows draws = run.capture.rows_of_type("draw");
  ASSERT_EQ(draws.size(), 20);
  EXPECT_THAT(column(draws, &Row::count), Each(36));
  for (size_t i = 0; i < draws.size(); ++i) EXPECT_EQ(draws[i].frame, i);
  EXPECT_FALSE(run.capture.metadata->queues.at(0).tiler);
}

// A row of several command buffers leaves out the gaps between them.
TEST(Anv, AFramesTimeIsTheBusyTimeOfItsBuffers) {
  const RigRun run = measure_on(on_anv(), "frame,interval=2", scene("mixed"));
  ASSERT_EQ(run.capture.rows.size(), 3);
  // A rectangle, or on a newer Mesa a dispatch of 64 groups.
  const int fill = std::getenv("DRAWMETER_TEST_MESA") ? 192 + 2 * 64 : 99;
  for (const Row& row : run.capture.rows) {
    // Five draws of 2880 vertices in all, a dispatch of 96 groups, and a fill.
    EXPECT_EQ(printed_time(row), run.trace.printed_us(5 * 96 + 2880 + 192 + 2 * 96 + fill));
    EXPECT_EQ(row.event_count, 7);
  }
}

Words shader_work_of(const RigRun& run) {
  Words work;
  for (const Work& each : run.trace.shader_work())
    work.push_back(each.kind + " " + std::to_string(each.items));
  return work;
}

// Measures in draw and rt mode and with isolate. Each time the same work must run as without us.
void in_each_mode(const Words& command, const std::function<void(const RigRun&)>& check) {
  Launch unchecked = on_anv();
  unchecked.validation = false;
  const Words unmeasured_work = shader_work_of(RigRun(run_without_us(command, unchecked)));
  for (const std::string options : {"draw", "rt", "draw,isolate"}) {
    // On a second Mesa, the mode that asks most of the driver is enough.
    if (std::getenv("DRAWMETER_TEST_MESA") && options != "draw,isolate") continue;
    SCOPED_TRACE(options);
    const RigRun run = measure_on(on_anv(), options, command);
    EXPECT_EQ(shader_work_of(run), unmeasured_work);
    check(run);
  }
}

// The scene states its skipped draws too, so it has a test of its own.
TEST(Anv, ADrawThatAConditionSkipsTakesNoTime) {
  in_each_mode(scene("conditional"), [](const RigRun& run) {
    expect_rows_cover(run.capture, run.statement.events);
    // Of nine draws a frame, the first two and the last three are skipped, and stand for no work.
    std::vector<Event> events = run.statement.events;
    for (size_t i = 0; i < events.size(); ++i)
      if (i % 9 < 2 || i % 9 >= 6) events[i].type = "";
    expect_true_times(run.capture, run.trace, events);
  });
}

// With litter on the heap, the compiler's fault that the rig avoids is a crash every time.
TEST(Anv, MultiviewDoesNotDependOnWhatTheHeapHeld) {
  Launch rig = on_anv();
  rig.environment["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0:glibc.malloc.perturb=85";
  expect_exact(measure_on(rig, "draw", scene("multiview")));
}

class AnvScene : public testing::TestWithParam<std::string> {};

TEST_P(AnvScene, RunsEveryDrawForTheTimeThatItsRowSays) {
  in_each_mode(scene(GetParam()), expect_exact);
}

Words scenes_and_passes() {
  Words all = scene_names();
  std::erase(all, "conditional");
  for (const char* pass : {"dynamic+depth+msaa", "classic2+depth+msaa", "multiview",
                           "dynamic+multiview", "imageless+load"})
    all.push_back(std::string("basic --pass ") + pass);
  return all;
}

INSTANTIATE_TEST_SUITE_P(, AnvScene, testing::ValuesIn(scenes_and_passes()), [](const auto& info) {
  std::string name = info.param;
  std::replace_if(
      name.begin(), name.end(), [](char c) { return !isalnum(c); }, '_');
  return name;
});

}  // namespace
}  // namespace drawmeter::test
