// Phases, warm-up, work without frames, and several queues and windows.
#include <fmt/core.h>

#include <random>

#include "report/analysis/findings.h"
#include "report/write/text_report.h"
#include "tests/report/fixture.h"

namespace drawmeter::test {
namespace {

using Spans = std::vector<std::string>;

Spans phases_of(const Analysis& analysis) {
  Spans spans;
  for (const Phase& phase : analysis.phases) {
    spans.push_back(frame_span(phase.range.first, phase.range.last));
  }
  return spans;
}

struct MadeScene {
  uint64_t frames;
  MadeRow row;
};

// Each time is off by up to `noise` of itself.
std::string scenes_in_turn(const std::vector<MadeScene>& scenes, double noise = 0.1) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> factor(1 - noise, 1 + noise);
  MadeCapture capture;
  uint64_t frame = 0;
  for (const MadeScene& scene : scenes) {
    for (uint64_t i = 0; i < scene.frames; ++i) {
      MadeRow row = scene.row;
      row.us = std::round(row.us * factor(random));
      capture.add(frame++, row);
    }
  }
  return capture.text();
}

TEST(Phases, AHeavyFirstSceneIsNoWarmUp) {
  const std::string text = scenes_in_turn({{15, {.us = 115'000, .label = "heavy", .fs = 1}},
                                           {40, {.us = 6000, .label = "middle", .fs = 2}},
                                           {40, {.us = 1700, .label = "light", .fs = 3}}});
  const Analysis all = analyse_text(text);
  EXPECT_THAT(phases_of(all), ElementsAre("0-14", "15-54", "55-94"));
  EXPECT_EQ(all.warm_up_frames, 0);
  EXPECT_NEAR(all.stats.gpu.median, 115e6, 12e6);
  EXPECT_THAT(describe_scope(all), HasSubstr("phase 1, frames 0-14; for another, add `--phase"));
  for (const Group& group : all.by(Dimension::label)) EXPECT_FALSE(group.one_off) << group.key;

  const Analysis second = analyse_text(text, "", {.dimensions = {Dimension::label}, .phase = 2});
  EXPECT_EQ(second.frames.size(), 40);
  EXPECT_EQ(second.phases.size(), 3);
  EXPECT_THAT(totals(second, Dimension::label), ElementsAre(Pair("middle", DoubleNear(24e4, 1e4))));
  EXPECT_THROW(analyse_text(text, "", {.phase = 4}), UserError);
}

TEST(Phases, ASettingThatSlowsTheSameWorkStartsAPhase) {
  const std::string text = scenes_in_turn(
      {{150, {.us = 10'000, .idle_us = 24'000}}, {60, {.us = 98'000, .idle_us = 2000}}});
  const Analysis all = analyse_text(text);
  EXPECT_THAT(phases_of(all), ElementsAre("0-149", "150-209"));
  EXPECT_THAT(describe_bottleneck(all), HasSubstr("In phase 2 the GPU is the limit"));
  EXPECT_EQ(all.phases[0].stats.bottleneck, Bottleneck::not_gpu);

  const Analysis last = analyse_text(text, "", {.last_ns = 2e9});
  EXPECT_EQ(last.frames.back().number, 209);
  EXPECT_NEAR(last.frames.size(), 20, 1);
}

TEST(Phases, ScenesOfEqualCostAreToldApartByTheirShaders) {
  const std::string text = scenes_in_turn({{50, {.us = 900, .fs = 1}}, {50, {.us = 900, .fs = 2}}});
  EXPECT_THAT(phases_of(analyse_text(text)), ElementsAre("0-49", "50-99"));
}

TEST(Phases, NoiseStuttersAndADriftMakeNoPhase) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    std::lognormal_distribution<double> noise(0, 0.01 * seed);
    MadeCapture capture;
    for (uint64_t frame = 0; frame < 400; ++frame) {
      const double stutter = random() % 40 == 0 ? 20 : 1;
      capture.add(frame, {.us = std::round((2000.0 + frame) * noise(random) * stutter)});
    }
    EXPECT_THAT(phases_of(analyse_text(capture.text())), ElementsAre("0-399")) << seed;
  }
}

TEST(Phases, AShortMainPhaseOfALongCaptureIsNotLostInTheSample) {
  const Analysis analysis = analyse_text(
      scenes_in_turn({{40'000, {.us = 10, .label = "menu"}}, {12, {.us = 9e4, .label = "game"}}}),
      "", {.dimensions = {Dimension::label}});
  EXPECT_EQ(analysis.phase, 1);
  EXPECT_EQ(analysis.by(Dimension::label).at(0).frame_ns, analysis.stats.gpu.median);
}

TEST(OneOffs, AreListedApartAndAreNeverTheCostliestDraw) {
  MadeCapture capture;
  for (uint64_t frame = 0; frame < 23; ++frame) {
    if (frame == 12) capture.add(frame, {.us = 11e6, .label = "compile", .type = "clear", .fs = 0});
    capture.add(frame, {.us = 100'000, .label = "scene"});
  }
  const Analysis analysis = analyse_text(capture.text());
  const Group& once = analysis.by(Dimension::draw).at(0);
  EXPECT_EQ(std::tuple(once.one_off, once.frame_ns, once.worst_frame, once.worst_ns),
            std::tuple(true, 0, 12, 11e9));
  EXPECT_THAT(describe_costliest(analysis), HasSubstr("scene: draw (3), at 100 ms a frame"));
  EXPECT_THAT(text_report(analysis, {}), testing::ContainsRegex("11.0 s +12 +1 +11.0 s +compile"));
}

// Five submits for each of 30 pictures, with a pause before the first.
std::string filter_chain() {
  MadeCapture capture;
  for (uint64_t i = 0; i < 150; ++i) {
    const double idle_us = i == 70 ? 90'000 : i % 5 == 0 ? 1000 : 0;
    capture.add(i, i % 5 == 2 ? MadeRow{.us = 8000.0 + i, .type = "compute", .fs = 0, .cs = 0xb1}
                              : MadeRow{.us = 500,
                                        .type = i % 5 < 2 ? "upload" : "copy",
                                        .fs = 0,
                                        .idle_us = idle_us});
  }
  return capture.text();
}

TEST(Frameless, GivesKernelsAndGapsButNoFrameRateOrStutter) {
  for (const char* json : {R"({"format": 1, "complete": true, "frame_kind": "submit"})", ""}) {
    const Analysis analysis = analyse_text(filter_chain(), json);
    ASSERT_TRUE(analysis.frameless);
    const Group& kernel = analysis.by(Dimension::shader).at(0);
    const double kernel_us = 30 * 8002 + 5 * (29 * 30 / 2.0), all_us = kernel_us + 120 * 500;
    EXPECT_EQ(kernel.total.events, 30);
    EXPECT_EQ(kernel.call_p95_ns, 8'142'000);  // The 29th of 30.
    EXPECT_DOUBLE_EQ(kernel.share, kernel_us / all_us);
    EXPECT_NEAR(analysis.stats.busy_share.value(), all_us / (all_us + 28'000 + 90'000), 1e-6);
    const IdleGap& gap = analysis.gaps.at(0);
    EXPECT_EQ(std::tuple(gap.ns(), gap.frame, describe_gap(gap)),
              std::tuple(90e6, 70, "after copy, before upload"));
    const std::string text = text_report(analysis, {});
    EXPECT_THAT(text, HasSubstr("The costliest kernel is"));
    for (const char* word : {"fps", "times the median", "a frame", "per frame"}) {
      EXPECT_THAT(text, Not(HasSubstr(word)));
    }
  }
}

TEST(Frameless, ComputeWithMarkedFramesHasFrames) {
  EXPECT_FALSE(analyse_text(filter_chain(), R"({"format": 1, "frame_kind": "marked"})").frameless);
}

TEST(Overlap, CountsOnceInWhateverOrderTheRowsCome) {
  std::mt19937 random(2);
  for (int round = 0; round < 20; ++round) {
    MadeCapture capture;
    std::vector<bool> busy(20'000);
    std::array<size_t, 3> ends{};
    for (uint64_t i = 0; i < 300; ++i) {
      const uint32_t queue = random() % ends.size();
      const size_t idle = random() % 40, us = random() % 20;
      capture.add(i / 30, {.us = 1.0 * us, .queue = queue, .idle_us = 1.0 * idle});
      std::fill_n(busy.begin() + ends[queue] + idle, us, true);
      ends[queue] += idle + us;
    }
    EXPECT_NEAR(analyse_text(capture.text()).gpu_ns, 1000.0 * std::ranges::count(busy, true), 1);
  }
}

TEST(Overlap, TwoDevicesDoNotOverlap) {
  MadeCapture capture;
  for (uint64_t frame = 0; frame < 6; ++frame) {
    capture.add(frame, {.us = 50, .idle_us = 50}).add(frame, {.us = 50, .queue = 1, .idle_us = 50});
  }
  const Analysis analysis = analyse_text(
      capture.text(),
      R"({"format": 1, "queues": [{"queue": 0, "device": "a"}, {"queue": 1, "device": "b"}]})");
  EXPECT_EQ(analysis.stats.gpu.median, 100'000);
  EXPECT_EQ(analysis.stats.busy_share, 0.5);
}

TEST(Windows, EachHasItsOwnPeriod) {
  MadeCapture capture;
  std::string windows;
  for (uint64_t frame = 0; frame < 60; ++frame) {
    capture.add(frame, {.us = 100, .idle_us = 9900});
    windows += frame % 3 == 2 ? '1' : '0';
  }
  const Analysis analysis = analyse_text(
      capture.text(), fmt::format(R"({{"format": 1, "frame_kind": "present", "frame_windows":
                                     [{{"first_frame": 0, "windows": "{}"}}]}})",
                                  windows));
  EXPECT_EQ(analysis.stats.window_periods.at(1).median, 30e6);
  EXPECT_NEAR(analysis.stats.window_periods.at(0).mean, 15e6, 0.2e6);
  EXPECT_DOUBLE_EQ(analysis.stats.busy_share.value(), 0.01);
}

TEST(Selection, OneFrameKeepsItsPeriodAndItsIdleTime) {
  MadeCapture capture;
  for (uint64_t frame = 0; frame < 9; ++frame) {
    capture.add(frame, {.us = 13'000, .idle_us = frame == 5 ? 205'000.0 : 1000});
  }
  const FrameStats fifth = analyse_text(capture.text(), "", {.frames = {5, 5}}).stats;
  EXPECT_EQ(fifth.period.value().median, 218e6);
  EXPECT_EQ(fifth.queues.at(0).idle_ns, 205e6);
  const FrameStats first = analyse_text(capture.text(), "", {.frames = {0, 0}}).stats;
  EXPECT_FALSE(first.period || first.busy_share || first.queues.at(0).idle_ns);
}

TEST(Stalls, AreKeptOutOfTheVerdict) {
  MadeCapture capture;
  for (uint64_t frame = 0; frame < 9; ++frame) {
    capture.add(frame, {.us = 1000, .label = "true"}).add(frame, {.us = 9000, .flags = "stalled"});
  }
  const Analysis analysis = analyse_text(capture.text());
  EXPECT_EQ(analysis.stats.bottleneck, Bottleneck::unknown);
  EXPECT_THAT(describe_bottleneck(analysis), HasSubstr("10% to 100%"));
  EXPECT_THAT(describe_costliest(analysis), IsEmpty());
}

}  // namespace
}  // namespace drawmeter::test
