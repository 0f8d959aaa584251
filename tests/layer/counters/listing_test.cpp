// `drawmeter counters`.
#include "tests/layer/counters/cells.h"

namespace drawmeter::test {
namespace {

Outcome list_counters(Words arguments, Launch launch) {
  arguments.insert(arguments.begin(), {DRAWMETER_COMMAND, "counters"});
  launch.validation = false;
  return run_without_us(arguments, launch);
}

TEST(Listing, IsATreeWithUnitsAndDescriptions) {
  const Words lines = split(list_counters({}, on_mock()).out, '\n');
  const auto work = std::find(lines.begin(), lines.end(), "  Work");
  ASSERT_GT(lines.end() - work, 7);
  using testing::MatchesRegex;
  EXPECT_THAT(
      Words(work + 1, work + 7),
      ElementsAre(MatchesRegex("    Events +count"), "        A counter of bank 2", "    Input",
                  MatchesRegex("      Items +count"), "          A counter of bank 1",
                  MatchesRegex("      Item Share +percent")));
  EXPECT_THAT(lines, Contains(MatchesRegex("    vs_invocations +count")));
}

TEST(Listing, SaysWhyASourceIsMissingAndWhatToDo) {
  const Launch rig = on_mock({{"PERFORMANCE_QUERY", "0"}, {"VENDOR_ID", "0x5143"}});
  EXPECT_THAT(list_counters({}, rig).out, HasSubstr("not available: Mock GPU offers no counters "
                                                    "through VK_KHR_performance_query; on Turnip"));
  EXPECT_THAT(list_counters({}, {.driver = "/nonexistent.json"}).out,
              HasSubstr("no Vulkan device was found; install"));
}

TEST(Listing, InJsonHasTheIntelDriversCounters) {
  const TempFolder folder;
  write_file(folder / "counters.json", list_counters({"--json"}, on_anv()).out);
  const std::string script =
      "import json, sys\n"
      "for s in json.load(open(sys.argv[1]))['sources']:\n"
      "  for c in s['counters']:\n"
      "    if c['name'] == 'GPU Busy' and s['api']: print(s['source'], c['unit'], c['additive'])\n";
  EXPECT_EQ(output_of({{PYTHON, "-c", script, folder / "counters.json"}}),
            "khr percent False\ngl percent False\n");
}

TEST(Listing, KnowsAnAbsentModel) {
  EXPECT_THAT(list_counters({"--gpu", "a630"}, {}).out,
              AllOf(HasSubstr("% Texture L1 Miss"), Not(HasSubstr("stats"))));
  EXPECT_THAT(list_counters({"--gpu", "b1"}, {.status = 2}).err, HasSubstr("a630"));
}

}  // namespace
}  // namespace drawmeter::test
