// What the page holds. page_test.py checks what it does in a browser.
#include <fmt/core.h>

#include "report/write/html_report.h"
#include "tests/report/fixture.h"

namespace drawmeter::test {
namespace {

std::string page_of(const MadeCapture& capture) {
  KeptFrames kept;
  Request request{.dimensions = page_dimensions};
  kept.observe(request);
  return html_report(analyse_text(capture.text(), "", request), kept);
}

TEST(Html, TheWorstOfManyFramesKeepTheirDetail) {
  MadeCapture capture;
  for (uint64_t frame = 0; frame < 7000; ++frame) {
    capture.add(frame,
                {.us = frame == 123 ? 900.0 : 10.0, .idle_us = frame == 4567 ? 5000.0 : 5.0});
  }
  const std::string page = page_of(capture);
  EXPECT_TRUE(contains(page, R"({"frame":123,)"));
  EXPECT_TRUE(contains(page, R"({"frame":4567,)"));
  EXPECT_TRUE(contains(page, ",5010,")) << "the longest period is not charted";
}

TEST(Html, StaysSmallWhenEveryLabelIsLongAndNew) {
  MadeCapture capture;
  for (uint32_t i = 0; i < 2000; ++i) {
    const std::string label = fmt::format("{0}{1:<<200} > {1:<<200}{0}", i, "");
    capture.add(i / 1000, {.label = label, .fs = i, .pass = i + 1, .name = label});
  }
  const std::string page = page_of(capture);
  EXPECT_LT(page.size(), 8'000'000);
  EXPECT_TRUE(contains(page, R"("joined":true)"));
  EXPECT_FALSE(contains(page, "<<<<"));
}

TEST(Html, ThinningAFrameKeepsItsTimeAndItsLongRows) {
  const auto site = share({.type = "draw"});
  KeptFrame frame;
  for (uint64_t i = 0; i < 5000; ++i) {
    const double ns = i == 2500 ? 1000 : 1;
    frame.rows.push_back({.pass = i, .events = 1, .count = i, .time_ns = ns, .site = site});
    frame.gpu_ns += ns;
  }
  frame.downsample(100);
  double ns = 0;
  for (const KeptRow& row : frame.rows) ns += row.time_ns;
  EXPECT_EQ(ns, 5999);
  EXPECT_LE(frame.rows.size(), 100);
  EXPECT_THAT(frame.rows, Contains(testing::Field(&KeptRow::count, 2500)));
}

}  // namespace
}  // namespace drawmeter::test
