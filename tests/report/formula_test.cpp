// A user's formula for a group of rows.
#include "tests/report/fixture.h"

namespace drawmeter::test {
namespace {

std::string sidecar_with(const std::string& formula, const std::string& operands) {
  return R"({"format": 1, "counters": {"x:hits": {"additive": true}, "x:reads": {"additive": true},
      "x:busy": {"additive": false},
      "user:f": {"additive": false, "formula": ")" +
         formula + R"(", "operands": [)" + operands + "]}}}";
}

// The formula's own cells are nonsense, since nothing may be made of them.
MadeCapture capture_with_formula() {
  MadeCapture capture(",x:hits,x:reads,x:busy,user:f");
  capture.add(
      0, {.us = 5, .type = "pass begin", .count = 0, .pass = 1, .events = 0, .counters = ",,,,"});
  capture.add(0, {.us = 30, .count = 6, .pass = 1, .counters = ",1,1,100,999"});
  capture.add(0, {.us = 10, .count = 3, .pass = 1, .counters = ",1,7,20,999"});
  capture.add(0, {.us = 55, .count = 9, .pass = 1, .counters = ",50,,,"});
  return capture;
}

std::optional<double> in_the_pass(const std::string& json, double frames = 1) {
  const Analysis analysis = analyse_text(capture_with_formula().text(), json);
  return analysis.by(Dimension::pass).at(0).total.counter(3, analysis.counters.at(3), frames);
}

TEST(GroupFormulas, ComeFromTheSumsOfTheRowsThatHaveEveryOperand) {
  EXPECT_EQ(in_the_pass(sidecar_with("100 * x:hits / x:Reads", R"("x:hits", "x:reads")")), 25);
  EXPECT_EQ(in_the_pass(sidecar_with("time_us / x:reads", R"("x:reads")")), 45.0 / 8);
  EXPECT_EQ(in_the_pass(sidecar_with("count / event_count", "")), 6);
  EXPECT_EQ(in_the_pass(sidecar_with("x:busy / 2", R"("x:busy")")), 40);
  EXPECT_EQ(in_the_pass(sidecar_with("1 / (x:reads - 8)", R"("x:reads")")), std::nullopt);
}

TEST(GroupFormulas, AnAmountIsSpreadOverFramesAndARatioIsNot) {
  EXPECT_EQ(in_the_pass(sidecar_with("x:reads - x:hits", R"("x:reads", "x:hits")"), 2), 3);
  EXPECT_EQ(in_the_pass(sidecar_with("x:reads / x:hits", R"("x:reads", "x:hits")"), 2), 4);
}

TEST(GroupFormulas, HaveTheirValueInEveryKindOfGroup) {
  const Analysis analysis =
      analyse_text(capture_with_formula().text(), sidecar_with("x:reads / count", R"("x:reads")"));
  std::vector<std::optional<double>> values;
  for (const Group& draw : analysis.by(Dimension::draw))
    values.push_back(draw.total.counter(3, analysis.counters[3]));
  EXPECT_THAT(values, testing::IsSupersetOf({std::optional(1.0 / 6), std::optional(7.0 / 3)}));
}

TEST(GroupFormulas, ThatCannotBeComputedHaveNoValueAndSaySo) {
  for (const std::string& json : {std::string(), sidecar_with("x:hits /", R"("x:hits")"),
                                  sidecar_with("x:hits", ""), sidecar_with("x:gone", R"("")")}) {
    EXPECT_EQ(in_the_pass(json), std::nullopt) << json;
    const CaptureFile file(capture_with_formula().text(), json);
    Reader reader(file.path());
    reader.read({}, [](std::span<const report::Row>) {});
    EXPECT_THAT(reader.warnings(), Contains(HasSubstr("user:f has no value for several rows")));
  }
}

}  // namespace
}  // namespace drawmeter::test
