#include "perf/intel/metrics.h"

#include <gmock/gmock.h>

#include "perf/intel/oa.h"
#include "tests/perf/intel/made.h"
#include "tests/support/files.h"

namespace drawmeter::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class MetricFiles : public testing::Test {
 protected:
  Result<intel::Metrics> load(const std::string& path, uint32_t pci_id = 0x9a49) {
    const intel::Chip chip = chip_of(pci_id);
    return intel::Metrics::load(chip, intel::stream_read_path(chip), path, notices);
  }
  Result<intel::Metrics> load_text(const std::string& xml) {
    write_file(folder / "a.xml", xml);
    return load(folder / "a.xml");
  }
  intel::Plan plan(const std::string& sets, const Words& names = {""}) {
    return value_of(value_of(load_text(metrics_xml(sets))).plan(names, notices));
  }
  static Words names_of(const intel::Plan& plan) {
    Words names;
    for (const perf::Column& column : plan.layout.columns) names.push_back(column.counter.name);
    return names;
  }
  std::string notice() const { return notices.size() == 1 ? notices[0].text() : "not one notice"; }

  TempFolder folder;
  std::vector<Error> notices;
};

TEST_F(MetricFiles, OnlyWhatIsAvailableIsOfferedButAllCanBeNamed) {
  const intel::Plan chosen = plan(set_xml(
      "Small",
      counter_xml("Hidden", "A 1 READ 2 FDIV", "availability='$SubsliceMask 4 AND'") +
          counter_xml("Shown", "$Hidden $EuCoresTotalCount UMUL",
                      "availability='true $SubsliceMask 2 AND &amp;&amp;'") +
          counter_xml("OfQueries", "PERFCNT 0 READ") + counter_xml("OfXe", "$L3BankTotalCount") +
          "<register_config type='NOA'><register address='0x1' value='0x2'/></register_config>"
          "<register_config type='NOA' availability='$SliceMask'>"
          "<register address='0x3' value='0xA'/></register_config>"
          "<register_config type='NOA' availability='0'/>"));
  ASSERT_THAT(names_of(chosen), ElementsAre("Shown"));
  // Hidden is an integer, so 7 / 2 is 3.
  EXPECT_EQ(chosen.layout.columns[0].formula(std::vector{perf::Value::integer(7)}),
            perf::Value::integer(48));
  ASSERT_EQ(chosen.registers[intel::mux_list].size(), 1);
  EXPECT_EQ(chosen.registers[intel::mux_list][0].value, 10);
  EXPECT_TRUE(notices.empty());
}

TEST_F(MetricFiles, TheSetWithMostOfTheCountersIsTakenAndTheRestNamed) {
  const std::string sets =
      set_xml("One", counter_xml("Red", "B 0 READ")) +
      set_xml("Two", counter_xml("Green", "B 0 READ") + counter_xml("Blue", "B 1 READ"));
  EXPECT_EQ(plan(sets).set_name, "One");
  EXPECT_EQ(plan(sets, {"vs_threads"}).set_name, "BuiltIn");
  EXPECT_THAT(names_of(plan(sets, {"red", "green", "blue", "TimerReports"})),
              ElementsAre("Green", "Blue", "TimerReports"));
  EXPECT_THAT(notice(), HasSubstr("with the others: Red"));
}

TEST_F(MetricFiles, ABrokenEquationTakesOnlyItsOwnCounter) {
  const std::string counters = counter_xml("Ping", "$Pong") + counter_xml("Pong", "$Ping") +
                               counter_xml("Typo", "$Nope") + counter_xml("Good", "C 0 READ");
  EXPECT_THAT(names_of(plan(set_xml("Small", counters))), ElementsAre("Good"));
  EXPECT_THAT(notice(),
              HasSubstr("'Ping' in the set 'Small' is broken: it depends on itself (and 2 more)"));
}

TEST_F(MetricFiles, EquationsThatDoubleEachOtherDoNotExplode) {
  std::string counters = counter_xml("N0", "A 0 READ");
  for (int i = 1; i < 60; ++i) {
    std::string equation = "$N" + std::to_string(i - 1) + " ";
    counters += counter_xml("N" + std::to_string(i), equation.append(equation).append("UADD"));
  }
  EXPECT_LT(plan(set_xml("Small", counters)).layout.columns.size(), 12);
  EXPECT_THAT(notice(), HasSubstr("too long"));
}

TEST_F(MetricFiles, ADifferenceBelowZeroIsNoValue) {
  const intel::Plan chosen = plan(set_xml("Small", counter_xml("Less", "A 0 READ 5 USUB")));
  EXPECT_FALSE(chosen.layout.columns[0].formula(std::vector{perf::Value::integer(4)}));
}

TEST_F(MetricFiles, EachBadFileIsNamedWithItsFault) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "a.xml, line 1: no element found"},
      {"<metrics>\n<a></b>", "line 2: mismatched tag"},
      {"<metrics/>", "has no <set>"},
      {"<metrics><set/></metrics>", "needs a symbol_name"},
      {"<!DOCTYPE a [<!ENTITY b 'c'>]><a/>", "DOCTYPE"},
      {metrics_xml(set_xml("S", "<register address='x'/>")), "hexadecimal"},
      {metrics_xml(set_xml("S", "", "SKLGT2")), "is for 'SKLGT2', but this GPU is TGLGT2"}};
  for (const auto& [xml, message] : cases)
    EXPECT_THAT(error_of(load_text(xml)), HasSubstr(message));
  EXPECT_THAT(error_of(load(folder / "none.xml")), HasSubstr("No such file"));
}

TEST_F(MetricFiles, AFolderGivesTheGpusOwnFile) {
  write_file(folder / "a.xml", metrics_xml(set_xml("Old", counter_xml("X", "1"), "MTLGT2")));
  write_file(folder / "b.xml", metrics_xml(set_xml("New", counter_xml("X", "1"))));
  EXPECT_EQ(value_of(load(folder.path())).catalogue().sets[0].name, "New");
  EXPECT_EQ(value_of(load(folder.path(), 0x7d67)).catalogue().sets[0].name, "Old");
  write_file(folder / "c.xml", metrics_xml(set_xml("Own", counter_xml("X", "1"), "ARLGT1")));
  EXPECT_EQ(value_of(load(folder.path(), 0x7d67)).catalogue().sets[0].name, "Own");
  EXPECT_THAT(error_of(load(folder.path(), 0x0412)), HasSubstr("is for HSW"));
}

TEST(Chipsets, AreThoseThatMesaAndIgtChoose) {
  struct Model {
    uint32_t pci_id, slices, subslices, eus;
    const char* chipset;
  };
  const Model models[] = {
      {0x1902, 1, 2, 6, "SKLGT1"},   {0x1912, 1, 3, 8, "SKLGT2"},   {0x193b, 3, 3, 8, "SKLGT4"},
      {0x5926, 2, 3, 8, "KBLGT3"},   {0x9bc5, 1, 3, 8, "CFLGT2"},   {0x9a60, 1, 2, 16, "TGLGT1"},
      {0x9a78, 1, 3, 16, "TGLGT2"},  {0xa7a0, 1, 6, 16, "ADL"},     {0x56a5, 1, 8, 16, "ACMGT1"},
      {0x5696, 1, 16, 16, "ACMGT2"}, {0x5692, 1, 16, 16, "ACMGT3"}, {0x7d45, 1, 4, 16, "MTLGT2"},
      {0x7d55, 1, 7, 16, "MTLGT3"},  {0x7d51, 1, 8, 16, "ARLGT2"},  {0xb640, 1, 4, 16, "ARLGT1"}};
  for (const Model& model : models) {
    intel::Chip chip = chip_of(model.pci_id);
    chip.topology = {};
    for (uint32_t n = 0; n < model.slices * model.subslices; ++n) {
      chip.topology.subslices.push_back({n / model.subslices, n % model.subslices, model.eus});
    }
    EXPECT_EQ(chip.chipsets().front(), model.chipset);
  }
}

TEST_F(MetricFiles, EveryGenerationHasASoundBuiltInSet) {
  const std::pair<uint32_t, size_t> counts[] = {{0x0412, 14}, {0x1616, 26}, {0x8a52, 26},
                                                {0x9a49, 27}, {0x56a0, 27}, {0x64a0, 3}};
  setenv("XDG_DATA_HOME", folder.path().c_str(), 1);
  setenv("XDG_DATA_DIRS", folder.path().c_str(), 1);
  for (const auto& [pci_id, count] : counts) {
    EXPECT_EQ(value_of(load("", pci_id)).catalogue().sets.at(0).counters.size(), count) << pci_id;
  }
  EXPECT_TRUE(notices.empty());
  EXPECT_THAT(error_of(intel::platform_of(0x0166)), HasSubstr("unknown Intel GPU 0x0166"));
}

}  // namespace
}  // namespace drawmeter::test
