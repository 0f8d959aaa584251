// The countables' names, from register files.
#include <gmock/gmock.h>

#include <cstdlib>
#include <regex>

#include "perf/adreno/chip_counters.h"
#include "perf/adreno/name_file.h"
#include "tests/perf/adreno/board.h"
#include "tests/support/csv.h"
#include "tests/support/requirements.h"

namespace drawmeter::test {
namespace {

namespace adreno = perf::adreno;
using testing::AllOf;
using testing::HasSubstr;

const std::string register_xml = R"(<database>
<enum name="a6xx_sp_perfcounter_select"><value value="200" name="PERF_SP_OLD_THING"/></enum>
<enum name="a7xx_tile_mode"><value value="x" name="TILE"/></enum>
<enum name="a7xx_sp_perfcounter_select">
  <value value="77" name="A7XX_PERF_SP_BUSY_CYCLES"/>
  <value value="201" name="A7XX_PERF_SP_NEW_THING"/>
</enum>
<domain><reg32><value value="5" name="PERF_SP_NO_COUNTABLE"/></reg32></domain>
</database>)";

Outcome sample_names(const Board& board, const std::string& counters, const std::string& metrics) {
  Words arguments = {"sample", "--counters", counters, "--period", "5ms", "--duration", "50ms"};
  if (!metrics.empty()) arguments.insert(arguments.end(), {"--metrics", metrics});
  Command command = board.drawmeter(arguments);
  command.environment["XDG_DATA_HOME"] = command.environment["XDG_DATA_DIRS"] = board.file("/data");
  return run(command);
}

TEST(AdrenoNames, ComeFromAFileOrItsFolderForBothPipes) {
  const Board board({"a740", "stream"});
  const TempFolder folder;
  write_file(folder / "a6xx.xml", register_xml);
  for (const std::string& metrics : {folder.path(), folder / "a6xx.xml"}) {
    const Outcome outcome = sample_names(board,
                                         "adreno:sp_new_thing+adreno:BV_SP_NEW_THING+adreno:SP_"
                                         "BUSY_CYCLES+adreno:SP_OLD_THING+adreno:SP_NO_COUNTABLE",
                                         metrics);
    const std::vector<Words> lines = parse_csv(outcome.out);
    EXPECT_THAT(Words(lines.at(0).begin() + 3, lines[0].end()),
                testing::ElementsAre("adreno:PERF_SP_NEW_THING", "adreno:PERF_BV_SP_NEW_THING",
                                     "adreno:PERF_SP_BUSY_CYCLES"));
    // In 96,000 ticks. The built-in name keeps its selector.
    EXPECT_THAT(Words(lines.at(1).begin() + 3, lines[1].end()),
                testing::ElementsAre("115296000", "115296000", "4992000"));
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("get-metrics")));
  }
}

TEST(AdrenoNames, WithoutAFileTheRefusalSaysHowToGetOne) {
  const Outcome outcome = sample_names(Board({"a740", "stream"}), "adreno:SP_NEW_THING", "");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("is called 'SP_NEW_THING'"), HasSubstr("scripts/get-metrics")));
}

TEST(AdrenoNames, ABadFileIsNamedAndCostsOnlyItsNames) {
  const Board board({"a740", "stream"});
  const std::pair<const char*, const char*> cases[] = {
      {"<database>", "a.xml, line 1: no element found"},
      {"<metrics/>", "has no names of an a7xx's countables"},
      {"<enum name='a7xx_tp_perfcounter_select'>\n<value name='PERF_X' value='-1'/></enum>",
       "line 2: a countable needs"}};
  for (const auto& [xml, message] : cases) {
    write_file(board.file("/a.xml"), xml);
    const Outcome outcome = sample_names(board, "adreno:General", "a.xml");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(message), HasSubstr("scripts/get-metrics")));
  }
}

TEST(MesasFiles, EveryCountableCanBeNamedAndHasMesasSelector) {
  const char* folder = std::getenv("DRAWMETER_TEST_METRICS");
  if (!folder) skip("scripts/test-mesa gets Mesa's files");
  const std::regex entry(R"re(value="(\d+)" name="(A7XX_)?(PERF_\w+)")re");
  size_t named = 0;
  for (const std::string& file : names_in(folder)) {
    if (file.starts_with("oa-") || file.starts_with("a8xx")) continue;
    std::map<bool, adreno::ChipCounters> chips;
    for (const std::string& line :
         lines_with(read_file(std::string(folder) + "/" + file), "PERF_")) {
      std::smatch found;
      if (!std::regex_search(line, found, entry)) continue;
      const bool a7xx = found[2].matched;
      const adreno::Chip chip = *adreno::chip_named(a7xx ? "a740" : "a630");
      if (!chips.contains(a7xx)) {
        chips.emplace(a7xx, *adreno::ChipCounters::make(
                                chip, 1, *adreno::find_event_names(chip.generation, folder)));
      }
      adreno::ChipCounters& counters = chips.at(a7xx);
      const adreno::Plan plan = counters.plan(counters.choose(Words{found[3]}),
                                              adreno::unreserved_counters(chip.generation, true));
      ASSERT_EQ(plan.slots.size(), 1) << line;
      EXPECT_EQ(plan.slots[0].countable.selector, std::stoul(found[1])) << line;
      ++named;
    }
  }
  EXPECT_GE(named, 543);
  std::cout << named << " countables\n";
}

}  // namespace
}  // namespace drawmeter::test
