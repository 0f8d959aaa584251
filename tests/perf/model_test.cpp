// Values, names, selections and multiplex sets.
#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "perf/multiplex.h"
#include "perf/statistics.h"
#include "perf/wide.h"

namespace drawmeter::perf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Ids = std::vector<CounterId>;

std::string text_of(Value value) {
  char text[Value::longest_text];
  return {text, value.write(text)};
}

TEST(TwoWords, AgreeWithTheCompilersIntegers) {
  std::mt19937_64 random(1);
  // Of every length, and often just below a power of two.
  const auto number = [&] { return (random() % 4 ? random() : UINT64_MAX) >> random() % 64; };
  for (int round = 0; round < 100'000; ++round) {
    const uint64_t a = number(), b = number(), c = number(), d = std::max<uint64_t>(number(), 1);
    const TwoWords ours = (TwoWords{a} * b + c) / d;
    const Wide theirs = (Wide{a} * b + c) / d;
    ASSERT_EQ(uint64_t(ours), uint64_t(theirs));
    ASSERT_EQ(ours > UINT64_MAX, theirs > UINT64_MAX);
    ASSERT_DOUBLE_EQ(double(ours), double(theirs));
  }
}

TEST(Value, AnIntegerIsExactAndNothingIsAnEmptyCell) {
  EXPECT_EQ(text_of(Value::integer(UINT64_MAX)), "18446744073709551615");
  EXPECT_EQ(text_of(Value::single(0.1F)), "0.1");
  EXPECT_EQ(text_of({}), "");
  EXPECT_EQ(text_of(Value::floating(Value().as_double() + 1)), "");
  EXPECT_EQ(text_of(Value::floating(HUGE_VAL)), "");
}

TEST(Value, AnyDoubleReadsBackTheSame) {
  std::mt19937_64 bits(1);
  for (int i = 0; i < 10000; ++i) {
    const Value value = Value::floating(std::bit_cast<double>(bits()));
    if (!value) continue;
    ASSERT_EQ(std::strtod(text_of(value).c_str(), nullptr), value.as_double());
  }
}

TEST(Join, AddsAmountsWeighsLevelsAndKeepsHoles) {
  const Value large = Value::integer((uint64_t{1} << 60) + 1), ten = Value::integer(10);
  EXPECT_EQ(join(Join::sum, large, 0, ten, 0), Value::integer((uint64_t{1} << 60) + 11));
  EXPECT_EQ(join(Join::mean, ten, 1, Value::floating(50), 3), Value::floating(40));
  EXPECT_EQ(join(Join::greatest, ten, 1, large, 1), large);
  EXPECT_FALSE(join(Join::sum, ten, 1, {}, 1));
}

Catalogue example() {
  Catalogue catalogue{.source = "oa"};
  catalogue.add({.name = "VS Threads", .group = {"EU Array", "Vertex Shader"}});
  catalogue.add({.name = "PS Threads", .group = {"EU Array", "Pixel Shader"}});
  catalogue.add({.name = "Busy", .group = {"GPU"}});
  catalogue.add({.name = "% Busy", .group = {"GPU"}});
  catalogue.sets = {{"Basic", "", {2, 0}}, {"Pixels", "", {1}}};
  return catalogue;
}

Selection selected(const std::string& option) {
  return select(example(), CounterRequest(option).of("oa"));
}

TEST(Selection, NamesMatchWhateverTheirCaseSpacesAndPunctuation) {
  EXPECT_EQ(selected(" OA : ps_threads + stats + oa:VsThreads+oa:PS-THREADS").counters,
            (Ids{1, 0}));
  EXPECT_EQ(selected("oa:% Busy+oa:busy").counters, (Ids{3, 2}));
}

TEST(Selection, TakesGroupsSetsTheDefaultSetAndAll) {
  EXPECT_EQ(selected("oa:eu array").counters, (Ids{0, 1}));
  EXPECT_EQ(selected("oa:Pixel Shader").counters, (Ids{1}));
  EXPECT_EQ(selected("oa:EU Array/Vertex Shader").counters, (Ids{0}));
  EXPECT_EQ(selected("oa").counters, (Ids{2, 0}));
  EXPECT_THAT(selected("oa:pixels").sets, ElementsAre(1));
  const Selection all = selected("oa:all+oa:busy");
  EXPECT_EQ(all.counters, (Ids{2}));
  EXPECT_EQ(all.if_they_fit, (Ids{0, 1, 3}));
}

TEST(Selection, AnUnknownNameGetsTheNearestAndSpoilsNothingElse) {
  const Selection selection = selected("oa:vs thraeds+oa:busy+oa:zzzzzz+oa:?");
  EXPECT_EQ(selection.counters, (Ids{2}));
  ASSERT_EQ(selection.problems.size(), 3);
  EXPECT_THAT(selection.problems[0].text(), HasSubstr("'vs thraeds'; did you mean 'VS Threads'"));
  EXPECT_THAT(selection.problems[1].text(), HasSubstr("`drawmeter counters` lists them"));
  EXPECT_THAT(CounterRequest("stat:x").problems().at(0).text(), HasSubstr("did you mean 'stats'?"));
  EXPECT_THAT(CounterRequest("vs_invocations").problems().at(0).text(), HasSubstr("SOURCE:NAME"));
  EXPECT_THAT(CounterRequest("++").problems(), IsEmpty());
}

// As Mesa's Intel driver decides: the first counter chooses a set, in which all must be.
bool in_first_set(std::span<const CounterId> counters) {
  const std::vector<Ids> sets = {{0, 1}, {0, 2}};
  const auto has = [](const Ids& set, CounterId id) { return std::ranges::count(set, id) > 0; };
  for (const Ids& set : sets) {
    if (!has(set, counters[0])) continue;
    return std::ranges::all_of(counters, [&](CounterId id) { return has(set, id); });
  }
  return false;
}

TEST(MultiplexSets, ACommonCounterNeedsNoSetOfItsOwn) {
  EXPECT_EQ(split_into_sets({.counters = {0, 2}}, in_first_set), (MultiplexSets{{2, 0}}));
  EXPECT_EQ(split_into_sets({.counters = {0, 1, 2}}, in_first_set), (MultiplexSets{{0, 1}, {2}}));
}

TEST(MultiplexSets, WhatDoesNotFitIsNamed) {
  const Selection selection{.counters = {1, 3}, .if_they_fit = {0, 2}};
  const MultiplexSets sets = split_into_sets(selection, in_first_set);
  std::vector<Error> notices;
  const Layout layout = layout_of_sets(example(), selection, {&sets, 1}, notices);
  EXPECT_EQ(sets, (MultiplexSets{{1, 0}}));
  EXPECT_EQ(layout.heading(layout.columns.at(0)), "oa:PS Threads");
  ASSERT_EQ(notices.size(), 2);
  EXPECT_THAT(notices[0].reason, testing::EndsWith(": % Busy"));
  EXPECT_THAT(notices[1].reason, testing::EndsWith(": Busy"));
}

}  // namespace
}  // namespace drawmeter::perf
