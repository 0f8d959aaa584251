// Options from vk_layer_settings.txt and VK_EXT_layer_settings, and the manifest that lists them.
#include <sys/stat.h>
#include <unistd.h>

#include "tests/layer/vulkan/common.h"

namespace drawmeter::test {
namespace {

// Runs the scene in `folder`, with the settings of VK_EXT_layer_settings that `words` give.
VulkanRun run_in(const TempFolder& folder, const std::optional<std::string>& options,
                 const Environment& environment = {}, const std::string& given = "") {
  Launch launch{
      .prefix = {"env", "-C", folder.path()}, .environment = environment, .validation = false};
  if (!given.empty()) launch.environment["SCENE_LAYER_SETTINGS"] = given;
  return run_vulkan(options, scene("basic"), launch);
}

// The options that the run's one message says are in force.
std::string options_said(const VulkanRun& run) {
  const Words said = lines_with(run.err, "the options are ");
  return said.size() == 1 ? split(said[0], ' ').back() : run.err;
}

TEST(LayerSettings, TheFileIsFoundAsKhronossLayersFindIt) {
  const TempFolder folder;
  output_of({{"mkdir", "-p", folder / "named", folder / "data/vulkan/settings.d"}});
  write_file(folder / "vk_layer_settings.txt", "drawmeter_measure.count = 1");
  write_file(folder / "named/vk_layer_settings.txt", "drawmeter_measure.count = 2");
  write_file(folder / "data/vulkan/settings.d/vk_layer_settings.txt",
             "drawmeter_measure.count = 3");
  const std::string variable = "VK_LAYER_SETTINGS_PATH";
  const std::pair<Environment, const char*> cases[] = {
      {{}, "draw,count=1"},
      {{{variable, "named"}}, "draw,count=2"},
      {{{variable, "named/vk_layer_settings.txt"}}, "draw,count=2"},
      {{{variable, "named"}, {"XDG_DATA_HOME", folder / "data"}}, "draw,count=3"}};
  for (const auto& [environment, options] : cases) {
    EXPECT_EQ(options_said(run_in(folder, std::nullopt, environment)), options);
  }
}

TEST(LayerSettings, TheVariableOverridesTheFileWhichOverridesTheProgram) {
  const TempFolder folder;
  write_file(folder / "vk_layer_settings.txt",
             "drawmeter_measure.mode = frame\ndrawmeter_measure.count = 2\n"
             "drawmeter_measure.isolate = false\n");
  const VulkanRun run =
      run_in(folder, "rt", {}, "file=given.csv start=1 count=1 isolate=true novk=false");
  EXPECT_EQ(options_said(run), "rt,file=given.csv,start=1,count=2");
  EXPECT_THAT(column(read_capture(folder / "given.csv").rows, &Row::frame), ElementsAre(1, 2));
}

TEST(LayerSettings, TheyReachTheSessionOfTheGlLibrary) {
  const TempFolder folder;
  run_in(folder, std::nullopt, {{"LD_PRELOAD", GL_LIBRARY}}, "file=given.csv mode=frame");
  EXPECT_THAT(read_capture(folder / "given.csv").rows, SizeIs(3));
}

TEST(LayerSettings, ABadOneGivesOneLineAndTheProgramRunsOn) {
  const TempFolder folder;
  EXPECT_THAT(run_in(folder, "file=a.csv", {}, "count=0").messages,
              ElementsAre(AllOf(HasSubstr("in VK_EXT_layer_settings: bad option 'count=0'"),
                                HasSubstr("measuring is off"))));
  EXPECT_FALSE(exists(folder / "a.csv"));
}

TEST(LayerSettings, ThoseOfALaterInstanceAreSaidToComeTooLate) {
  const TempFolder folder;
  const VulkanRun run = run_in(folder, "quiet,file=a.csv", {}, "late mode=frame");
  EXPECT_THAT(run.messages, ElementsAre(HasSubstr("come too late")));
  EXPECT_THAT(read_capture(folder / "a.csv").rows_of_type("draw"), SizeIs(9));
}

TEST(LayerSettings, AFifoInTheFilesPlaceIsPassedOver) {
  const TempFolder folder;
  ASSERT_EQ(mkfifo((folder / "vk_layer_settings.txt").c_str(), 0600), 0);
  EXPECT_THAT(run_in(folder, "quiet,file=a.csv").messages,
              ElementsAre(HasSubstr("not a regular file")));
  EXPECT_TRUE(exists(folder / "a.csv"));
}

TEST(LayerSettings, AStrangersFileCountsOnlyIfItIsNamed) {
  const TempFolder folder;
  write_file(folder / "vk_layer_settings.txt", "drawmeter_measure.count = 1");
  if (chown((folder / "vk_layer_settings.txt").c_str(), geteuid() + 1, -1) != 0) {
    GTEST_SKIP() << "only root can give a file away";
  }
  EXPECT_THAT(run_in(folder, "quiet,file=a.csv").messages,
              ElementsAre(HasSubstr("another user's")));
  EXPECT_EQ(options_said(run_in(folder, "", {{"VK_LAYER_SETTINGS_PATH", "."}})), "draw,count=1");
}

// As Vulkan Configurator does: a line for every setting in the manifest, with its default.
TEST(LayerSettings, TheManifestHasEveryOptionAndItsDefaultsChangeNothing) {
  const std::string configurator = R"(
import json, sys
layer = json.load(open(sys.argv[1]))["layer"]
for setting in layer["features"]["settings"]:
    value = setting["default"]
    print("#", *(flag["key"] for flag in setting.get("flags", [setting])), sep="\n# ")
    print(layer["name"].removeprefix("VK_LAYER_").lower() + "." + setting["key"], "=",
          value if isinstance(value, str) else json.dumps(value)))";
  const std::string text =
      output_of({{PYTHON, "-c", configurator,
                  BUILD_DIR "/share/vulkan/explicit_layer.d/" + explicit_layer + ".json"}});
  const Words help = lines_with(run_vulkan("help", scene("basic")).err, "  ");
  ASSERT_THAT(help, SizeIs(testing::Gt(20)));
  for (const std::string& line : help) {
    EXPECT_THAT(text, HasSubstr("# " + line.substr(2, line.find_first_of(" =", 2) - 2) + "\n"));
  }
  const TempFolder folder;
  write_file(folder / "vk_layer_settings.txt", text + "drawmeter_measure.history = 4\n");
  EXPECT_EQ(options_said(run_in(folder, std::nullopt)), "draw,history=4");
}

}  // namespace
}  // namespace drawmeter::test
