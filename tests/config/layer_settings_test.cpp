#include <gmock/gmock.h>

#include "config/option_string.h"
#include "config/settings_file.h"

namespace drawmeter::test {
namespace {

Result<Options> from_file(std::string_view text) {
  return parse_layer_settings(parse_settings_file(text, "s.txt"));
}

std::string options_in_file(std::string_view text) {
  const Result<Options> parsed = from_file(text);
  EXPECT_TRUE(parsed) << parsed.error().text();
  return to_string(*parsed);
}

TEST(SettingsFile, OurLinesAreReadAndTheLaterHolds) {
  EXPECT_EQ(options_in_file("# VK_LAYER_DRAWMETER_measure\n"
                            "khronos_validation.log_filename = drawmeter.log\n"
                            "other junk\n"
                            "drawmeter_measure.mode = rt  # was: frame\n"
                            "drawmeter_measure.file = my, \"best\"=1.csv\n"
                            "drawmeter_measure.isolate = true\n"
                            "drawmeter_measure.isolate = false\n"
                            "drawmeter_measure.count =\n"
                            "drawmeter_measure.quiet = 1"),
            R"(rt,file="my, ""best""=1.csv",quiet)");
}

TEST(SettingsFile, ItMayComeFromAnyEditor) {
  for (const char* text :
       {"\xef\xbb\xbf"
        "drawmeter_measure.rt=TRUE\r\ndrawmeter_measure.count=5\r\n",
        "drawmeter_measure.mode = rt\rdrawmeter_measure.count = 5\r",
        "\t DRAWMETER_measure.Mode\t=\tRT \n\ndrawmeter_measure.count = \"5\""}) {
    EXPECT_EQ(options_in_file(text), "rt,count=5") << text;
  }
}

TEST(SettingsFile, AMistakeIsNamedWithItsLineAndItsFix) {
  const std::pair<std::string, const char*> mistakes[] = {
      {"drawmeter_measure.cuont = 5", "did you mean 'count'?"},
      {"drawmeter_measure.count = five", "count needs a number of frames"},
      {"drawmeter_measure.mode = pass", "the modes are draw,"},
      {"drawmeter_measure.isolate = maybe", "isolate needs true or false"},
      {"drawmeter_measure.isolate", "write drawmeter_measure.OPTION = VALUE"},
      {"drawmeter.count = 5", "write drawmeter_measure.OPTION = VALUE"}};
  for (const auto& [line, fix] : mistakes) {
    EXPECT_THAT(from_file("# one\r\n" + line).error().text(),
                testing::AllOf(testing::StartsWith("in s.txt:2: "), testing::HasSubstr(fix)));
  }
}

TEST(SettingsFile, Utf16IsRefusedIfItIsMeantForUs) {
  const auto wide = [](std::string_view text) {
    std::string bytes = "\xff\xfe";
    for (const char c : text) bytes.append({c, '\0'});
    return bytes;
  };
  EXPECT_THAT(from_file(wide("drawmeter_measure.mode = rt")).error().text(),
              testing::HasSubstr("as UTF-8"));
  EXPECT_EQ(options_in_file(wide("khronos_validation.x = 1")), "draw");
}

}  // namespace
}  // namespace drawmeter::test
