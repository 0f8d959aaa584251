#include "perf/intel/equation.h"

#include <gmock/gmock.h>

#include "tests/perf/intel/made.h"

namespace drawmeter::test {
namespace {

Result<intel::Equation> compiled(const std::string& text) {
  return intel::Equation::compile(text, [](std::string_view name) {
    return intel::Equation::constant(name == "Ten" ? std::optional(10) : std::nullopt);
  });
}

// A1 is 7, and no other counter has a value.
perf::Value result_of(const std::string& text) {
  std::vector<perf::Value> raws(intel::slot::count);
  raws[intel::slot::a + 1] = perf::Value::integer(7);
  return value_of(compiled(text)).evaluate(raws);
}

TEST(Equations, IntegersFollowIntelsRules) {
  const std::pair<const char*, uint64_t> cases[] = {{"A 1 READ  $Ten UMUL", 70},
                                                    {"1 2 USUB", ~0ULL},
                                                    {"7 2 FDIV 2 UMUL", 7},
                                                    {"7 2 FDIV 3 2 FDIV UDIV", 3},
                                                    {"7 0 UDIV", 0},
                                                    {"7 0x10 UMIN", 7},
                                                    {"6 3 AND", 2},
                                                    {"6 3 OR", 7},
                                                    {"1 4 <<", 16},
                                                    {"16 4 >>", 1},
                                                    {"1 64 <<", 0},
                                                    {"2 2 UGT", 0},
                                                    {"2 2 UGTE", 1},
                                                    {"1 2 ULT", 1},
                                                    {"3 2 ULTE", 0},
                                                    {"2 2 ==", 1},
                                                    {"true 0 &&", 0},
                                                    {"1 2 FDIV 3 USUB", 0}};
  for (const auto& [text, value] : cases) {
    EXPECT_EQ(result_of(text), perf::Value::integer(value)) << text;
  }
}

TEST(Equations, FloatingNumbersFollowIntelsRules) {
  const std::pair<const char*, double> cases[] = {{"7 2 FDIV", 3.5},
                                                  {"7 0 FDIV", 0},
                                                  {"1 7 2 FDIV FSUB", -2.5},
                                                  {"2 3 FMUL 1 FADD", 7},
                                                  {"2 3 FMAX", 3}};
  for (const auto& [text, value] : cases) {
    EXPECT_EQ(result_of(text), perf::Value::floating(value)) << text;
  }
}

TEST(Equations, AFrequencyOverAMinuteDoesNotOverflow) {
  EXPECT_EQ(result_of("78000000000 1000000000 UMUL 60000000000 UDIV"),
            perf::Value::integer(1'300'000'000));
}

TEST(Equations, WhatIsNotKnownGivesNoValue) {
  EXPECT_FALSE(result_of("A 2 READ 1 UADD"));
  EXPECT_FALSE(result_of("$Eleven 1 UADD"));
}

TEST(Equations, EachFaultIsNamed) {
  std::string deep;
  for (int i = 0; i < 100; ++i) deep += "1 ";
  const std::pair<std::string, const char*> cases[] = {{"", "leaves 0 values"},
                                                       {"1 2", "leaves 2 values"},
                                                       {"1 UADD", "needs two"},
                                                       {"A 45 READ", "number below 45"},
                                                       {"B 1", "then READ"},
                                                       {"1 2 PLUS", "unknown token 'PLUS'"},
                                                       {"99999999999999999999", "unknown token"},
                                                       {deep, "too long"}};
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(error_of(compiled(text)), testing::HasSubstr(message)) << text;
  }
}

}  // namespace
}  // namespace drawmeter::test
