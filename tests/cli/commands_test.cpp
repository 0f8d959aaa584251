#include <nlohmann/json.hpp>

#include "tests/cli/fixture.h"
#include "tests/report/made_capture.h"
#include "tests/support/requirements.h"

namespace drawmeter::test {
namespace {

class Commands : public InFolder {
 protected:
  Commands() { write_capture("c.csv", 30); }

  void write_capture(const std::string& name, double sea_us) const {
    MadeCapture capture;
    for (uint64_t frame = 0; frame < 4; ++frame) {
      capture.add(frame, {.us = 5, .label = "w > sky", .fs = 1, .pass = frame + 1});
      capture.add(frame, {.us = 5, .label = "w > sky", .fs = 1, .pass = frame + 1});
      capture.add(frame, {.us = sea_us, .label = "w > sea", .fs = 2, .pass = frame + 1});
    }
    write_file(path(name), capture.text());
  }

  nlohmann::json json_of(const std::string& script) const {
    return nlohmann::json::parse(output_of(command(script)));
  }
};

TEST_F(Commands, EachHasHelpWithAnExample) {
  EXPECT_EQ(shell("drawmeter --version").out, "drawmeter " DRAWMETER_VERSION "\n");
  for (const std::string name : {"run", "top", "report", "diff", "export"}) {
    EXPECT_THAT(output_of(command("drawmeter --help")), HasSubstr("\n  " + name + ' '));
    EXPECT_THAT(output_of(command("drawmeter " + name + " --help")),
                HasSubstr("\n  drawmeter " + name + ' '));
  }
}

TEST_F(Commands, BadUsageGivesOneLineAndStatus2) {
  expect_user_error("drawmeter reprot", "did you mean 'report'?");
  expect_user_error("drawmeter report", "FILE is required");
  expect_user_error("drawmeter report c.csv --jsno", "--jsno");
  expect_user_error("drawmeter report none.csv", "cannot read none.csv");
  expect_user_error("drawmeter report .", "cannot read .");
  expect_user_error("drawmeter report c.csv --by colour", "choose frame, pass");
  expect_user_error("drawmeter report c.csv --phase 2", "there is no phase 2");
  expect_user_error("drawmeter report c.csv --phase 0", "bad --phase");
  expect_user_error("drawmeter report c.csv --last soon", "bad --last");
  expect_user_error("cat c.csv | drawmeter report - --last 1s", "save it to a file");
  expect_user_error("drawmeter report c.csv --sort name", "choose total or frame");
  expect_user_error("drawmeter diff c.csv c.csv --judge best", "choose median, mean");
  expect_user_error("drawmeter report c.csv --top many", "bad --top");
  expect_user_error("drawmeter report c.csv --frames 7-9", "its frames are 0-3");
  expect_user_error("drawmeter report c.csv > /dev/full", "cannot write to standard output");
  expect_user_error("drawmeter report c.csv --html no/c.html", "cannot write no/c.html");
  expect_user_error("yes | drawmeter report -", "standard input:1: not a capture");
  expect_user_error("drawmeter diff c.csv c.csv --fail-above nan", "bad --fail-above");
  expect_user_error("mkdir new; drawmeter diff c.csv new", "new has no .csv");
  expect_user_error("drawmeter export c.csv", "--output is required");
  expect_user_error("drawmeter export c.csv -o /dev/full", "No space left");
}

TEST_F(Commands, JsonHasTheKeysThatScriptsRelyOn) {
  const nlohmann::json json = json_of("drawmeter report - --json --by label --frames 1-3 < c.csv");
  EXPECT_EQ(json["rows"], 9);
  EXPECT_EQ(json["frames"], 3);
  EXPECT_EQ(json["total_us"], 120);
  Words groups;
  for (const nlohmann::json& group : json["groups"]) {
    groups.push_back(nlohmann::json{group["key"], group["events"], group["total_us"]}.dump());
  }
  EXPECT_THAT(groups, ElementsAre(R"(["w > sea",3,90])", R"(["w > sky",6,30])"));
  const nlohmann::json top = json_of("drawmeter report c.csv --json --by frame --top 1");
  EXPECT_EQ(top["groups"].size(), 1);
  EXPECT_EQ(top["total_us"], 160);
}

TEST_F(Commands, ColourIsOnlyForATerminal) {
  require_program("script", "bsdutils");
  const std::string on_terminal = "script -qec 'drawmeter report c.csv' /dev/null";
  EXPECT_THAT(output_of(command(on_terminal)), HasSubstr("\x1b["));
  EXPECT_THAT(output_of(command("NO_COLOR=1 " + on_terminal)), Not(HasSubstr("\x1b[1m")));
  const Outcome piped = shell("drawmeter report c.csv");
  EXPECT_THAT(piped.out + piped.err, Not(HasSubstr("\x1b")));
}

TEST_F(Commands, DiffExitsWith1OnlyForARegression) {
  shell("mkdir base new");
  for (const int run : {0, 1, 2}) {
    write_capture("base/" + std::to_string(run) + ".csv", 29 + run);
    write_capture("new/" + std::to_string(run) + ".csv", 39 + run);
  }
  const Outcome failed = shell("drawmeter diff base new --fail-above 10%");
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.out, HasSubstr("Regression: the median GPU time per frame changed by +25.0%"));
  EXPECT_THAT(lines_with(failed.out, "w > s"), ElementsAre(HasSubstr("slower  w > sea")));
  EXPECT_EQ(shell("drawmeter diff base new --fail-above 30").status, 0);
  EXPECT_EQ(shell("drawmeter diff new base --fail-above 10").status, 0);
  EXPECT_EQ(json_of("drawmeter diff base new --json")["shader"][0]["new_us"], 40);

  EXPECT_EQ(shell("drawmeter diff base new --fail-above 30 --match sea").status, 1);
  EXPECT_EQ(shell("drawmeter diff base new --fail-above 1 --match sky").status, 0);
  const Outcome unjudged = shell("drawmeter diff base new --fail-above 1 --match fog");
  EXPECT_EQ(unjudged.status, 2);
  EXPECT_THAT(unjudged.err, HasSubstr("check --match"));
}

TEST_F(Commands, AFailedOutputHarmsNoFile) {
  const std::string capture = read_file(path("c.csv"));
  write_file(path("out"), "former");
  expect_user_error("drawmeter export c.csv -o ./c.csv", "is the capture");
  expect_user_error("drawmeter report c.csv --html c.csv", "is the capture");
  expect_user_error("drawmeter export c.csv --frames 9 -o out", "no row in those frames");
  EXPECT_EQ(read_file(path("c.csv")), capture);
  EXPECT_EQ(read_file(path("out")), "former");
  EXPECT_EQ(shell("drawmeter report c.csv --html out").status, 0);
  EXPECT_TRUE(read_file(path("out")).starts_with("<!DOCTYPE html>"));
  EXPECT_THAT(files(), ElementsAre("c.csv", "out"));
}

}  // namespace
}  // namespace drawmeter::test
