#include <fmt/core.h>

#include <random>

#include "report/write/diff_report.h"
#include "tests/report/fixture.h"

namespace drawmeter::test {
namespace {

// One run of six equal frames.
Side side_of(const std::vector<MadeRow>& rows) {
  MadeCapture capture;
  for (uint64_t frame = 0; frame < 6; ++frame) {
    for (const MadeRow& row : rows) capture.add(frame, row);
  }
  return {"side", {analyse_text(capture.text())}};
}

struct MadeRun {
  uint64_t start_ms;
  double frame_us;
};

// Runs of six equal frames.
Side side_of_runs(const std::vector<MadeRun>& runs) {
  Side side;
  for (const MadeRun& run : runs) {
    MadeCapture capture;
    for (uint64_t frame = 0; frame < 6; ++frame) capture.add(frame, {.us = run.frame_us});
    side.captures.push_back(analyse_text(
        capture.text(),
        fmt::format(R"({{"format": 1, "queues": [{{"tick_ns": 10, "clock_pairs": [[{}, {}]]}}]}})",
                    MadeCapture::first_tick, run.start_ms * 1'000'000)));
  }
  return side;
}

// As "BASE_KEY -> KEY by RULE", with "-" for a side that has none.
Words matches_of(const std::vector<MadeRow>& before, const std::vector<MadeRow>& after,
                 size_t index) {
  const Side base = side_of(before), changed = side_of(after);
  const Comparison comparison = compare(base, changed);
  Words matches;
  for (const GroupChange& group : comparison.groups.at(index)) {
    matches.push_back((group.base ? group.base->key : "-") + " -> " +
                      (group.changed ? group.changed->key : "-") + " by " +
                      std::string(group.matched_by));
  }
  return matches;
}

TEST(Comparison, TheIntervalIsStudents) {
  // Means of 11 and 14, each with a standard deviation of 1: t(4) * sqrt(2 / 3) = 2.2670.
  const Estimate base[] = {{10}, {11}, {12}}, changed[] = {{13}, {14}, {15}};
  const Change change = change_between(base, changed);
  EXPECT_EQ(change.difference_ns(), 3);
  EXPECT_NEAR(change.margin_ns, 2.2670, 0.001);
  EXPECT_NEAR(student_95(10), 2.228, 0.004);
  EXPECT_NEAR(student_95(30), 2.042, 0.004);
}

TEST(Comparison, NoiseBetweenRunsRaisesFewAlarmsAndHidesNoLargeRegression) {
  std::mt19937 random(1);
  std::normal_distribution<double> noise(1, 0.04);
  const auto three_runs = [&](double ns) {
    std::vector<Estimate> runs;
    while (runs.size() < 3) {
      std::vector<double> frames(30, ns * noise(random));
      for (double& frame : frames) frame *= noise(random);
      runs.push_back(estimate(frames, typical));
    }
    return runs;
  };
  int false_alarms = 0, caught = 0;
  for (int pair = 0; pair < 200; ++pair) {
    const Change equal = change_between(three_runs(1e6), three_runs(1e6));
    false_alarms += equal.is_beyond_noise() && equal.percent() > 0;
    caught += change_between(three_runs(1e6), three_runs(1.25e6)).is_beyond_noise();
  }
  EXPECT_LE(false_alarms, 10);
  EXPECT_GE(caught, 190);
}

TEST(Comparison, TheIntervalOfPairsIsStudentsOfTheirMisses) {
  // The ratio is 2, which the pairs miss by -1, 0 and 1: t(2) / sqrt(3) = 2.4843.
  const Estimate base[] = {{10}, {20}, {30}}, changed[] = {{19}, {40}, {61}};
  const Change change = change_in_pairs(base, changed);
  EXPECT_EQ(change.difference_ns(), 20);
  EXPECT_NEAR(change.margin_ns, 2.4843, 0.001);
}

TEST(Comparison, PairsSeeThroughAMachineWhoseSpeedWanders) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> machine(1, 2);
  std::normal_distribution<double> noise(1, 0.02);
  const auto is_slower = [&](double ratio) {
    std::vector<Estimate> base, changed;
    while (base.size() < 3) {
      const double ns = 1e6 * machine(random);
      base.push_back({ns * noise(random)});
      changed.push_back({ns * ratio * noise(random)});
    }
    const Change change = change_in_pairs(base, changed);
    return change.is_beyond_noise() && change.percent() > 0;
  };
  int false_alarms = 0, caught = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    false_alarms += is_slower(1);
    caught += is_slower(1.25);
  }
  EXPECT_LE(false_alarms, 50);
  EXPECT_GE(caught, 950);
}

TEST(Comparison, RunsArePairedByWhenTheyRan) {
  // Each lasts at least 6 ms.
  const Side base = side_of_runs({{100, 1000}, {200, 2000}, {300, 1500}});
  const Side together = side_of_runs({{301, 1875}, {99, 1250}, {202, 2500}});
  EXPECT_TRUE(compare(base, together).gpu().exceeds(24));
  EXPECT_THAT(diff_text(compare(base, together), 5, {}), HasSubstr("pair by pair"));
  const Side in_turns = side_of_runs({{150, 1250}, {250, 2500}, {350, 1875}});
  EXPECT_FALSE(compare(base, in_turns).is_paired);
  EXPECT_FALSE(compare(base, in_turns).gpu().exceeds(5));

  const Side five = side_of_runs({{10, 1}, {20, 1}, {30, 1}, {40, 1}, {50, 1}});
  const Side five_in_turns = side_of_runs({{15, 1}, {19, 1}, {35, 1}, {45, 1}, {55, 1}});
  const Side five_later = side_of_runs({{15, 1}, {60, 1}, {70, 1}, {80, 1}, {90, 1}});
  EXPECT_TRUE(compare(five, five_in_turns).is_paired);
  EXPECT_FALSE(compare(five, five_later).is_paired);
}

TEST(Comparison, ARegressionMustBeAboveTheLimitAndBeyondNoise) {
  const Side base = side_of({{.us = 100}}), slower = side_of({{.us = 110}});
  EXPECT_TRUE(compare(base, slower).gpu().exceeds(9.9));
  EXPECT_FALSE(compare(base, slower).gpu().exceeds(10));
  EXPECT_FALSE(compare(slower, base).gpu().exceeds(0));
  EXPECT_FALSE(compare(base, base).gpu().exceeds(0));

  Side noisy;
  for (const double us : {70, 115, 160})
    noisy.captures.push_back(side_of({{.us = us}}).captures[0]);
  EXPECT_FALSE(compare(base, noisy).gpu().exceeds(5));
  EXPECT_THAT(diff_text(compare(base, noisy), 5, {}), HasSubstr("cannot tell"));
  EXPECT_THAT(diff_text(compare(noisy, base), 5, {}), HasSubstr(" -100.0% to +"));
}

TEST(Comparison, AnIntervalOfFramesIsComparedPerFrame) {
  MadeCapture capture;
  for (uint64_t frame = 0; frame < 12; frame += 2) capture.add(frame, {.us = 20, .label = "all"});
  const char* json = R"({"format": 1, "mode": "frame", "options": "frame,interval=2"})";
  const Side base = side_of({{.us = 10, .label = "all"}});
  const Side merged{"b", {analyse_text(capture.text(), json)}};
  const Comparison comparison = compare(base, merged);
  EXPECT_EQ(comparison.gpu().new_ns, 10'000);
  EXPECT_EQ(comparison.groups.at(1).at(0).change.new_ns, 10'000);
}

TEST(Comparison, OneFrameCannotShowNoise) {
  const Side base{"a", {analyse_text(MadeCapture().add(0, {.us = 10}).text())}};
  const Side slower{"b", {analyse_text(MadeCapture().add(0, {.us = 20}).text())}};
  EXPECT_FALSE(compare(base, slower).gpu().exceeds(5));
  EXPECT_THAT(diff_text(compare(base, slower), 5, {}), HasSubstr("capture more"));
}

TEST(Comparison, AnEditedShaderIsStillMatched) {
  EXPECT_THAT(
      matches_of({{.fs = 1, .name = "sea"}, {.label = "sky", .fs = 2}, {.fs = 3}, {.fs = 4}},
                 {{.us = 40, .label = "sky", .fs = 0x12},
                  {.us = 50, .fs = 0x11, .name = "sea"},
                  {.us = 30, .fs = 0x13},
                  {.fs = 4}},
                 2),
      ElementsAre("fs=0x1 -> fs=0x11 by name", "fs=0x2 -> fs=0x12 by label",
                  "fs=0x3 -> fs=0x13 by position", "fs=0x4 -> fs=0x4 by key"));
}

TEST(Comparison, WhatAppearedOrVanishedIsNotMistakenForAnEdit) {
  const std::vector<MadeRow> before = {{.label = "fog", .fs = 1, .name = "fog"}};
  const std::vector<MadeRow> after = {{.us = 20, .label = "rain", .fs = 2, .name = "rain"}};
  EXPECT_THAT(matches_of(before, after, 1), ElementsAre("- -> rain by key", "fog -> - by key"));
  EXPECT_THAT(matches_of(before, after, 2),
              ElementsAre("- -> fs=0x2 by key", "fs=0x1 -> - by key"));
}

TEST(Comparison, APassSurvivesAChangeOfResolution) {
  EXPECT_THAT(matches_of({{.label = "sun", .pass = 1, .target = "8x8"}},
                         {{.label = "sun", .pass = 1, .target = "9x9"}}, 0),
              ElementsAre("sun [8x8] -> sun [9x9] by label"));
}

}  // namespace
}  // namespace drawmeter::test
