// The checks that every other test leans on can fail.
#include <gtest/gtest-spi.h>

#include "tests/layer/vulkan/common.h"
#include "tests/support/capture_rules.h"
#include "tests/support/csv.h"

namespace drawmeter::test {
namespace {

// The layers of the device's chain as the loader reports them, from the program down.
Words layer_chain(Launch launch) {
  launch.environment["VK_LOADER_DEBUG"] = "layer";
  const std::string log = measure("draw", scene("compute"), launch).err;
  Words chain;
  for (const std::string& line : lines_with(log.substr(log.rfind("callstack")), "  VK_LAYER_")) {
    chain.push_back(split(line, ' ').back());
  }
  return chain;
}

TEST(Harness, ValidationIsBelowUs) {
  EXPECT_THAT(layer_chain({}), ElementsAre(explicit_layer, validation_layer));
  EXPECT_THAT(layer_chain({.environment = {{"DRAWMETER_ENABLE", "1"}}, .named = false}),
              ElementsAre(implicit_layer, validation_layer));
}

// Returns what `action` reported, which would have failed the test.
std::string failures_of(const std::function<void()>& action) {
  testing::TestPartResultArray results;
  try {
    const testing::ScopedFakeTestPartResultReporter reporter(&results);
    action();
  } catch (const testing::AssertionException&) {
  }
  std::string text;
  for (int i = 0; i < results.size(); ++i) text += results.GetTestPartResult(i).message();
  return text;
}

TEST(Harness, ASynchronizationHazardFailsTheTest) {
  EXPECT_THAT(failures_of([] { run_without_us(scene("hazard")); }), HasSubstr("SYNC-HAZARD"));
}

TEST(Harness, AFailedProgramFailsTheTest) {
  EXPECT_THAT(failures_of([] { run_without_us(scene("no_such")); }), HasSubstr("exit status 1"));
}

TEST(Harness, OneDrawMoreChangesTheHash) {
  EXPECT_NE(run_without_us(scene("basic --hash --draws 3")).statement.hash,
            run_without_us(scene("basic --hash --draws 4")).statement.hash);
}

TEST(Harness, ADamagedCaptureBreaksARule) {
  const VulkanRun run = measure("draw", scene("basic"));
  const auto after = [&](const std::function<void(Capture&)>& damage) {
    Capture capture = run.capture;
    damage(capture);
    return broken_rules(capture);
  };
  EXPECT_THAT(after([](Capture& c) { --c.rows[2].draw_start; }), Contains(HasSubstr("overlap")));
  EXPECT_THAT(after([](Capture& c) { c.rows[2].time_us += 0.01; }), Contains(HasSubstr("time_us")));
  EXPECT_THAT(after([](Capture& c) { c.rows[5].idle_us += 0.01; }), Contains(HasSubstr("idle_us")));
  EXPECT_THAT(after([](Capture& c) { c.rows.pop_back(); }), Contains(HasSubstr("counts the rows")));

  std::vector<Event> others = run.statement.events;
  std::swap(others[0], others[1]);
  EXPECT_THAT(failures_of([&] { expect_rows_cover(run.capture, others); }), HasSubstr("event 0"));
}

TEST(Harness, ReadsOnlyWholeAndWellQuotedCsv) {
  EXPECT_THAT(parse_csv("a,\"b,\"\"c\"\"\",\n"), ElementsAre(ElementsAre("a", "b,\"c\"", "")));
  for (const char* text : {"a,b", "a\"b\n", "\"a\"b\n", "\"a\nb\"\n", "a\r\n"}) {
    EXPECT_THROW(parse_csv(text), std::runtime_error) << text;
  }
}

}  // namespace
}  // namespace drawmeter::test
