// `diff --fail-above` passes only what it could judge.
#include "report/analysis/gate.h"

#include <fmt/core.h>

#include "tests/report/fixture.h"

namespace drawmeter::test {
namespace {

using Rows = std::function<std::vector<MadeRow>(uint64_t frame)>;

Analysis run_of(const Rows& rows, const std::string& keys = "", uint64_t frames = 60) {
  MadeCapture capture;
  for (uint64_t frame = 0; frame < frames; ++frame) {
    for (const MadeRow& row : rows(frame)) capture.add(frame, row);
  }
  // Of two equal keys the later counts.
  return analyse_text(capture.text(), fmt::format(R"({{"format": 1, "complete": true{}}})", keys));
}

Rows steady(double us) {
  return [=](uint64_t) { return std::vector<MadeRow>{{.us = us}}; };
}

Verdict judged(std::vector<Analysis> before, std::vector<Analysis> after,
               std::optional<Judge> judge = {}) {
  const Side base{"base", std::move(before)}, changed{"new", std::move(after)};
  return verdict_on(compare(base, changed, judge), 5);
}

void expect_no_judgement(const Verdict& verdict, const std::string& reason) {
  EXPECT_EQ(verdict.outcome, report::Outcome::cannot_judge);
  EXPECT_THAT(verdict.sentence, HasSubstr(reason));
}

TEST(Gate, SaysWhyItCannotJudge) {
  const Analysis good = run_of(steady(100));
  const auto against = [&](const std::string& keys) {
    return judged({good}, {run_of(steady(100), keys)});
  };
  EXPECT_EQ(against("").outcome, report::Outcome::passed);
  expect_no_judgement(against(R"(, "complete": false)"), "not complete");
  expect_no_judgement(against(R"(, "unmeasured": {"buffer_full": 40})"), "lacks events");
  expect_no_judgement(against(R"(, "options": "hitch=5ms")"), "only stutters");
  expect_no_judgement(against(R"(, "options": "isolate")"), "only one side");
  expect_no_judgement(judged({good}, {run_of(steady(0))}), "times of 0");
  expect_no_judgement(judged({run_of(steady(1), "", 1)}, {run_of(steady(99), "", 1)}), "one frame");
  expect_no_judgement(judged({good}, {good, run_of(steady(1), "", 2)}), "launcher");
}

TEST(Gate, SeesAKernelThatIsInFewOfTheSubmits) {
  const auto with_blur = [](double us) {
    const Rows rows = [=](uint64_t i) {
      return std::vector<MadeRow>{{.us = i % 5 == 2 ? us : 500, .count = i % 5}};
    };
    return run_of(rows, R"(, "frame_kind": "submit")");
  };
  EXPECT_EQ(judged({with_blur(1000)}, {with_blur(9000)}).outcome, report::Outcome::regression);
  const Side base{"a", {with_blur(1000)}}, slower{"b", {with_blur(9000)}};
  EXPECT_EQ(compare(base, slower).groups.at(0).at(0).change.difference_ns(), 8e6 / 5);
  EXPECT_EQ(judged({with_blur(1000)}, {with_blur(1000)}).outcome, report::Outcome::passed);
}

TEST(Gate, MoreSubmitsOfTheSameCostDoNotPass) {
  const auto submits = [](uint64_t count) {
    return run_of(steady(100), R"(, "frame_kind": "submit")", count);
  };
  expect_no_judgement(judged({submits(50)}, {submits(100)}), "--judge total");
  EXPECT_EQ(judged({submits(50)}, {submits(100)}, Judge::total).outcome,
            report::Outcome::regression);
}

TEST(Gate, JudgesTheStatisticThatItIsAskedTo) {
  const Analysis base = run_of(steady(100), "", 600);
  const Analysis spiky = run_of(
      [](uint64_t i) { return std::vector<MadeRow>{{.us = i % 10 == 5 ? 300.0 : 100}}; }, "", 600);
  EXPECT_EQ(judged({base}, {spiky}, Judge::median).outcome, report::Outcome::passed);
  for (const Judge judge : {Judge::mean, Judge::total, Judge::p95, Judge::p99}) {
    EXPECT_EQ(judged({base}, {spiky}, judge).outcome, report::Outcome::regression)
        << name_of(judge);
  }
  EXPECT_THAT(judged({base}, {spiky}).sentence, HasSubstr("Regression: the mean GPU time"));
}

TEST(Gate, ANoisyMeanDoesNotHideARiseOfTheMedian) {
  const auto runs = [](double us) {
    std::vector<Analysis> captures;
    for (const double loading : {3, 40, 300}) {
      captures.push_back(run_of([=](uint64_t i) { return steady(i < 15 ? us * loading : us)(i); }));
    }
    return captures;
  };
  EXPECT_EQ(judged(runs(100), runs(600), Judge::mean).outcome, report::Outcome::cannot_tell);
  EXPECT_THAT(judged(runs(100), runs(600)).sentence, HasSubstr("Regression: the median"));
}

TEST(Gate, WorkThatMovedToAnAsyncQueueIsNoRegression) {
  const Rows serial = [](uint64_t) { return std::vector<MadeRow>{{.us = 7000}, {.us = 3000}}; };
  const Rows async = [](uint64_t) {
    return std::vector<MadeRow>{{.us = 8000}, {.us = 5000, .queue = 1, .idle_us = 3000}};
  };
  const Verdict verdict = judged({run_of(serial)}, {run_of(async)});
  EXPECT_EQ(verdict.outcome, report::Outcome::passed);
  EXPECT_THAT(verdict.sentence, HasSubstr("-20.0%"));
}

TEST(Gate, TheRunsThatItAsksForSettleIt) {
  const auto runs = [](int count) {
    std::vector<Analysis> captures;
    captures.reserve(count);
    for (int i = 0; i < count; ++i) captures.push_back(run_of(steady(95 + 5 * (i % 3)), "", 6));
    return captures;
  };
  // A deviation of 5: t(18) * 5 * sqrt(2 / 10) = 4.7, and with 9 runs it is 4.996.
  const Verdict few = judged(runs(3), runs(3));
  EXPECT_EQ(few.outcome, report::Outcome::cannot_tell);
  EXPECT_THAT(few.sentence, testing::ContainsRegex("cannot tell.*about (9|10) runs a side"));
  EXPECT_EQ(judged(runs(9), runs(9)).outcome, report::Outcome::passed);
}

}  // namespace
}  // namespace drawmeter::test
