#include <fmt/core.h>

#include <random>

#include "report/analysis/findings.h"
#include "report/write/text_report.h"
#include "tests/report/fixture.h"

namespace drawmeter::test {
namespace {

std::string overview_of(const Analysis& analysis) { return text_report(analysis, {}); }

TEST(Analysis, EveryDimensionHoldsEachRowOnce) {
  std::mt19937 random(1);
  for (int round = 0; round < 10; ++round) {
    MadeCapture capture;
    uint64_t us = 0, events = 0;
    for (uint64_t i = 0; i < 300; ++i) {
      const MadeRow row{.us = static_cast<double>(random() % 50),
                        .label = random() % 2 ? "a > b" : "a",
                        .type = random() % 4 ? "draw" : "pass begin",
                        .count = random() % 5,
                        .fs = static_cast<uint32_t>(random() % 3),
                        .pass = random() % 3,
                        .queue = static_cast<uint32_t>(random() % 2),
                        .events = random() % 3};
      capture.add(i / 30 + random() % 2, row);
      us += row.us;
      events += row.events;
    }
    const Analysis analysis = analyse_text(capture.text());
    for (const Dimension dimension : all_dimensions) {
      Totals sum;
      for (const Group& group : analysis.by(dimension)) sum.add(group.total);
      ASSERT_EQ(std::tuple(sum.rows, sum.events, sum.ns), std::tuple(300, events, 1000.0 * us))
          << name_of(dimension);
    }
  }
}

TEST(Analysis, PercentilesAreOfWholeFrames) {
  MadeCapture capture;
  for (uint64_t i = 0; i < 100; ++i) {
    const double us = 1001 + i * 37 % 100;  // Each of 1001 to 1100, once.
    capture.add(i, {.us = 1000, .idle_us = 500}).add(i, {.us = us - 1000});
  }
  const Analysis analysis = analyse_text(capture.text());
  const FrameStats& stats = analysis.stats;
  EXPECT_EQ(analysis.warm_up_frames, 0);
  EXPECT_EQ(stats.gpu.median, 1'050'500);
  EXPECT_EQ(stats.gpu.p95, 1'095'000);
  EXPECT_EQ(stats.gpu.p99, 1'099'000);
  EXPECT_EQ(stats.gpu.worst, 1'100'000);
  EXPECT_EQ(stats.gpu.worst_frame, 27);
  EXPECT_EQ(stats.period.value().worst, 1'600'000);
}

TEST(Analysis, WarmUpIsInTheTotalsButNotInTheTypicalFigures) {
  MadeCapture capture;
  capture.add(0, {.us = 90'000, .label = "upload"});
  for (uint64_t frame = 0; frame < 20; ++frame) {
    capture.add(frame, {.us = frame < 3 ? 5000.0 : 100.0, .label = "scene"});
  }
  const Analysis analysis = analyse_text(capture.text());
  EXPECT_EQ(analysis.warm_up_frames, 3);
  EXPECT_EQ(analysis.stats.gpu.worst, 100'000);
  EXPECT_THAT(totals(analysis, Dimension::label),
              ElementsAre(Pair("upload", 90'000), Pair("scene", 16'700)));
  const Group& costliest = *analysis.sorted(Dimension::label, Order::frame).at(0);
  EXPECT_EQ(std::tuple(costliest.key, costliest.frame_ns, costliest.share),
            std::tuple("scene", 100'000, 1));
  EXPECT_THAT(overview_of(analysis), HasSubstr("Frames 0-2 are warm-up (105 ms of GPU time)"));
}

TEST(Analysis, AStutterInALaterWindowIsNoWarmUp) {
  MadeCapture capture;
  for (uint64_t frame = 500; frame < 520; ++frame)
    capture.add(frame, {.us = frame == 500 ? 90.0 : 9.0});
  EXPECT_THAT(overview_of(analyse_text(capture.text())),
              HasSubstr("Frame 500 took 10.0 times the median GPU time"));
}

TEST(Analysis, WorkInEveryOtherFrameCountsHalfEvenWhenFramesAreSampled) {
  MadeCapture capture;
  for (uint64_t frame = 10; frame < 6010; ++frame) {
    capture.add(frame, {.us = 100, .label = "scene"});
    if (frame % 2 == 0) capture.add(frame, {.us = 10, .label = "probe"});
  }
  const Analysis analysis = analyse_text(capture.text(), "", {{Dimension::label}});
  const Group& probe = analysis.by(Dimension::label).at(1);
  EXPECT_EQ(probe.total.ns, 3000 * 10'000);
  EXPECT_NEAR(probe.frame_ns, 5000, 500);
  EXPECT_NEAR(probe.frame_events, 0.5, 0.05);
}

TEST(Analysis, SaysWhetherTheGpuIsTheLimit) {
  const auto with_idle = [](double idle_us) {
    MadeCapture capture;
    for (uint64_t frame = 0; frame < 10; ++frame) {
      capture.add(frame, {.us = 5000, .idle_us = idle_us});
      capture.add(frame, {.us = 1000, .queue = 1, .idle_us = 4000 + idle_us});
    }
    return analyse_text(capture.text());
  };
  EXPECT_THAT(describe_bottleneck(with_idle(100)), HasSubstr("The GPU is the limit"));
  EXPECT_THAT(describe_bottleneck(with_idle(11'667)), HasSubstr("60 fps suggests vsync"));
  const Analysis half = with_idle(5000);
  EXPECT_THAT(describe_bottleneck(half), HasSubstr("not the limit: it is busy for 50%"));
  EXPECT_DOUBLE_EQ(half.stats.queues.at(0).busy_share().value(), 0.5);
  EXPECT_DOUBLE_EQ(half.stats.queues.at(1).busy_share().value(), 0.1);
}

TEST(Analysis, TheGapBetweenTwoWindowsIsNoFramePeriod) {
  MadeCapture capture;
  for (const uint64_t frame : {10, 11, 12, 500, 501}) {
    capture.add(frame, {.us = 100, .idle_us = frame == 500 ? 9e6 : 100});
  }
  const FrameStats stats = analyse_text(capture.text()).stats;
  EXPECT_EQ(stats.period.value().worst, 200'000);
  EXPECT_DOUBLE_EQ(stats.queues.at(0).busy_share().value(), 0.5);
}

TEST(Analysis, APassIsKnownByLabelTargetAndPlace) {
  MadeCapture capture;
  uint64_t pass = 0;
  for (uint64_t frame = 0; frame < 3; ++frame) {
    const std::string top = fmt::format("Frame {} > sky", frame);
    if (frame == 1) capture.add(frame, {.us = 1, .pass = ++pass, .target = "4x4"});
    capture.add(frame,
                {.us = 1, .label = top, .type = "pass begin", .pass = ++pass, .target = "9x9"});
    capture.add(frame, {.us = 49, .label = top + " > sun", .pass = pass, .target = "9x9"});
    capture.add(frame, {.us = 30, .pass = ++pass, .target = "8x8"});
    capture.add(frame, {.us = 20, .pass = ++pass, .target = "8x8"});
    capture.add(frame, {.us = 10, .type = "compute"});
  }
  EXPECT_THAT(totals(analyse_text(capture.text()), Dimension::pass),
              ElementsAre(Pair("Frame N > sky [9x9]", 150), Pair("8x8", 90), Pair("8x8 #2", 60),
                          Pair("[compute, no pass]", 30), Pair("4x4", 1)));
  const Request exact{.dimensions = {Dimension::label}, .exact_labels = true};
  EXPECT_THAT(totals(analyse_text(capture.text(), "", exact), Dimension::label),
              Contains(Pair("Frame 2 > sky > sun", 49)));
}

TEST(Analysis, ADrawIsKnownThoughOthersAreCulledOrItsCountVaries) {
  MadeCapture capture;
  for (uint64_t frame = 0; frame < 10; ++frame) {
    if (frame % 2 == 0) capture.add(frame, {.us = 1, .count = 30});
    capture.add(frame, {.us = 100, .count = 600});
    capture.add(frame, {.us = 10, .count = 1000 + frame});
  }
  EXPECT_THAT(totals(analyse_text(capture.text()), Dimension::draw),
              ElementsAre(Pair("draw fs=0xf5 #2", 1000), Pair("draw fs=0xf5 #3", 100),
                          Pair("draw fs=0xf5", 5)));
}

TEST(Analysis, AMeshThatComesIntoViewIsNotMistakenForOneThatLeft) {
  MadeCapture capture;
  for (uint64_t frame = 0; frame < 6; ++frame) {
    if (frame < 2) capture.add(frame, {.us = 1, .count = 30}).add(frame, {.us = 2, .count = 60});
    if (frame >= 2) capture.add(frame, {.us = 100, .count = 63});
  }
  EXPECT_THAT(totals(analyse_text(capture.text()), Dimension::draw),
              ElementsAre(Pair("draw fs=0xf5 #3", 400), Pair("draw fs=0xf5 #2", 4),
                          Pair("draw fs=0xf5", 2)));
}

TEST(Analysis, RatiosAreWeightedByTimeAndEmptyCellsAreNotZero) {
  MadeCapture capture(",oa:Busy,oa:Reads,oa:Never");
  capture.add(0, {.us = 30, .counters = ",100,5,"}).add(0, {.us = 10, .counters = ",20,7,"});
  capture.add(0, {.us = 500, .counters = ",,,"});
  const Analysis analysis = analyse_text(capture.text(), R"({"format": 1, "counters": {
      "oa:Busy": {"unit": "percent", "additive": false},
      "oa:Reads": {"unit": "bytes", "additive": true},
      "oa:Never": {"unit": "count", "additive": true}}})");
  const Totals& shader = analysis.by(Dimension::shader).at(0).total;
  EXPECT_EQ(shader.counter(0, analysis.counters[0]), 80);
  EXPECT_EQ(shader.counter(1, analysis.counters[1]), 12);
  EXPECT_EQ(shader.counter(2, analysis.counters[2]), std::nullopt);
  EXPECT_THAT(overview_of(analysis), HasSubstr("oa:Busy 80.0%, oa:Reads 12 B\n"));

  const Analysis bare = analyse_text(capture.text());
  EXPECT_EQ(bare.total.counter(0, bare.counters[0]), 80);
  EXPECT_THAT(bare.warnings, ElementsAre(HasSubstr("judged by their names")));
}

TEST(Analysis, AFrameRangeIncludesBothEnds) {
  MadeCapture capture;
  for (uint64_t frame = 0; frame < 6; ++frame) capture.add(frame, {.us = 1.0 * (1 << frame)});
  const auto total_us = [&](const char* range) {
    return analyse_text(capture.text(), "", {.frames = parse_frame_range(range)}).total.ns / 1000;
  };
  EXPECT_EQ(total_us("1-3"), 14);
  EXPECT_EQ(total_us("2"), 4);
  EXPECT_EQ(total_us("4-"), 48);
  for (const char* bad : {"3-1", "a", "-", "1-2-3", "7-9"}) EXPECT_THROW(total_us(bad), UserError);
}

TEST(Findings, ATiledDrawIsNeverNamedAsTheCostliest) {
  const auto with_flags = [](const std::string& flags) {
    MadeCapture capture;
    capture.add(0, {.us = 90, .label = "w > sea", .pass = 1, .flags = flags});
    capture.add(0, {.us = 10, .label = "w > sky", .pass = 1, .flags = flags});
    return overview_of(analyse_text(capture.text()));
  };
  EXPECT_THAT(with_flags(""), HasSubstr("The costliest draw is w > sea: draw (3), at 90.0 us"));
  const std::string tiled = with_flags("tiled|barrier");
  EXPECT_THAT(tiled, HasSubstr("The costliest pass is w,"));
  EXPECT_THAT(tiled, HasSubstr("w > sea (tiled)"));
  EXPECT_THAT(tiled, HasSubstr("2 of 2 rows are tiled: stamped inside a pass on a tiling"));
  EXPECT_THAT(tiled, HasSubstr("drawmeter run -s isolate"));
}

TEST(Findings, WhatIsMissingOrCoarseIsSaid) {
  const std::string text =
      overview_of(analyse_text(MadeCapture().add(0, {.events = 40}).text(),
                               R"({"format": 1, "complete": false, "mode": "frame",
          "unmeasured": {"ring full": 12, "buffer_full": 3}})"));
  EXPECT_THAT(text, HasSubstr("buffer_full: more rows were in flight than buffer_size allows"));
  EXPECT_THAT(text, HasSubstr("12 events unmeasured, and in no figure here: ring full."));
  EXPECT_THAT(text, HasSubstr("not complete"));
  EXPECT_THAT(text, HasSubstr("drawmeter run -s draw"));
  EXPECT_THAT(text, Not(HasSubstr("Shaders")));
}

TEST(TextReport, FitsATerminalAndHasColourOnlyThere) {
  MadeCapture capture;
  for (uint32_t i = 0; i < 200; ++i) {
    capture.add(i / 20, {.label = std::string(300, 'a' + i % 20), .fs = i % 20, .pass = i + 1});
  }
  const Analysis analysis = analyse_text(capture.text());
  const std::string text = text_report(analysis, {.screen = {.width = 80}});
  for (const std::string& line : split(text, '\n')) EXPECT_LE(line.size(), 80) << line;
  EXPECT_LE(std::count(text.begin(), text.end(), '\n'), 42);
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  EXPECT_THAT(text_report(analysis, {.screen = {.colour = true}}), HasSubstr("\x1b[1m"));
}

}  // namespace
}  // namespace drawmeter::test
