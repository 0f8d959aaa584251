// scripts/get-metrics, on a made-up source tree. scripts/test-mesa has it download real ones.
#include <gmock/gmock.h>

#include "tests/support/process.h"

namespace drawmeter::test {
namespace {

class GetMetrics : public testing::Test {
 protected:
  void SetUp() override {
    const std::string intel = folder / "my mesa/src/intel/perf",
                      adreno = folder / "my mesa/src/freedreno/registers/adreno";
    output_of({{"mkdir", "-p", intel, adreno, folder / "empty"}});
    write_file(intel + "/oa-abc.xml", "<metrics/>");
    write_file(intel + "/gen_perf.py", "");
    write_file(adreno + "/a6xx.xml", "<database/>");
    write_file(adreno + "/a7xx_perfcntrs.xml", "<enum name=\"a7xx_sp_perfcounter_select\"/>");
    output_of({{"tar", "-czf", "mesa.tar.gz", "my mesa"}, {}, folder.path()});
  }

  Outcome get_metrics(Words arguments) const {
    arguments.insert(arguments.begin(), GET_METRICS);
    return run({arguments, {{"HOME", folder.path()}}, folder.path()});
  }

  TempFolder folder;
};

TEST_F(GetMetrics, TakesOnlyTheMetricFilesOfATreeOrATarball) {
  EXPECT_EQ(get_metrics({"my mesa"}).status, 0);
  EXPECT_EQ(get_metrics({"--to", "for all", "mesa.tar.gz"}).status, 0);
  for (const char* place : {".local/share/drawmeter/metrics", "for all"}) {
    EXPECT_THAT(names_in(folder / place),
                testing::UnorderedElementsAre("oa-abc.xml", "a7xx_perfcntrs.xml"));
  }
}

TEST_F(GetMetrics, BadInputIsNamedAndInstallsNothing) {
  write_file(folder / "cut.tar.gz", read_file(folder / "mesa.tar.gz").substr(0, 60));
  output_of({{"tar", "-cf", "other.tar", "empty"}, {}, folder.path()});
  const std::pair<Words, const char*> cases[] = {
      {{"absent"}, "absent does not exist"},
      {{"empty"}, "empty has neither"},
      {{"other.tar"}, "other.tar has neither"},
      {{"cut.tar.gz"}, "neither a folder nor a whole tarball"},
      {{"--to"}, "--to needs a folder"},
      {{"--all"}, "unknown option --all"},
      {{"--suite", "trixie", "my mesa"}, "not both"},
      {{"--to", "mesa.tar.gz/in", "my mesa"}, "cannot write to mesa.tar.gz/in"}};
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = get_metrics(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, testing::HasSubstr(message));
  }
  EXPECT_FALSE(exists(folder / ".local"));
}

}  // namespace
}  // namespace drawmeter::test
