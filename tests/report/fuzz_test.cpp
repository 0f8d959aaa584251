#include <nlohmann/json.hpp>
#include <random>

#include "tests/report/exercise.h"
#include "tests/report/fixture.h"

namespace drawmeter::test {
namespace {

std::string mutated(std::string text, std::mt19937& random) {
  static const Words pieces =
      split(",|;|\"|\n|\r|.|-|\\|\xff|\xc3| > |e308|18446744073709551615|nan|0x|null|[]|{}", '|');
  for (uint32_t edits = 1 + random() % 3; edits > 0; --edits) {
    const size_t at = random() % (text.size() + 1);
    const uint32_t kind = random() % 8;
    if (kind < 5) text.replace(at, random() % 3, pieces[random() % pieces.size()]);
    if (kind == 5) text.insert(at, text.substr(random() % (text.size() + 1), random() % 300));
    if (kind == 6) text.erase(at, random() % 200);
    if (kind == 7) text.resize(at);
  }
  return text;
}

TEST(Fuzz, DamagedCapturesAreReportedOrRejected) {
  const std::string path = SOURCE_DIR "/tests/report/format1/demo.csv";
  const std::string text = read_file(path), json = read_file(path + ".json");
  std::mt19937 random(1);
  int accepted = 0, rejected = 0;
  for (int round = 0; round < 400; ++round) {
    const CaptureFile file(mutated(text, random), round % 2 ? mutated(json, random) : json);
    const std::string report = exercise(file.path());
    ++(report.empty() ? rejected : accepted);
    ASSERT_TRUE(report.empty() || nlohmann::json::accept(report)) << report;
  }
  EXPECT_GT(accepted, 40);
  EXPECT_GT(rejected, 40);
}

}  // namespace
}  // namespace drawmeter::test
