// Our rows beside those of Mesa's own INTEL_MEASURE, which runs live on the same scene.
#include <gmock/gmock.h>

#include "tests/layer/vulkan/rigs/rig.h"
#include "tests/support/csv.h"

namespace drawmeter::test {
namespace {

using testing::HasSubstr;

// Mesa's columns differ between releases, so they go by name.
using MesaRow = std::map<std::string, std::string>;

// Mesa counts frames only where there is a swapchain.
const char* const compared_scene = "mixed --window --frames 4";

Launch anv_with_display() {
  Launch rig = on_anv();
  rig.display = true;
  return rig;
}

std::vector<MesaRow> read_mesa_rows(const std::string& path) {
  const std::vector<Words> lines = parse_csv(read_file(path));
  std::vector<MesaRow> rows(lines.size() - 1);
  for (size_t i = 0; i < rows.size(); ++i)
    for (size_t cell = 0; cell < lines[0].size(); ++cell)
      rows[i][lines[0][cell]] = lines[i + 1].at(cell);
  return rows;
}

std::vector<MesaRow> mesa_rows(const std::string& mode) {
  Launch rig = anv_with_display();
  rig.validation = false;
  rig.environment["INTEL_MEASURE"] = mode + ",file=mesa.csv";
  return read_mesa_rows(RigRun(run_without_us(scene(compared_scene), rig)).path("mesa.csv"));
}

// Mesa also sees what the driver does for the swapchain: a layout change and a copy.
bool is_for_the_swapchain(const MesaRow& row) {
  return row.at("type") == "copy" || row.at("type").starts_with("ccs ");
}

// Mesa's frames count acquired images, and so run one ahead. It names a fill by how it is done.
std::string digest(const MesaRow& row) {
  const std::string type = row.at("type") == "slow color clear" ? "clear" : row.at("type");
  return std::to_string(std::stoul(row.at("frame")) - 1) + "," + type + "," + row.at("count") +
         "," + row.at("time_us");
}

std::string digest(const Row& row) {
  return std::to_string(row.frame) + "," + row.type + "," + std::to_string(row.count) + "," +
         printed_time(row);
}

class IntelMeasureMode : public testing::TestWithParam<std::string> {};

TEST_P(IntelMeasureMode, GivesTheSameFramesTypesCountsAndTimes) {
  Words theirs, ours;
  for (const MesaRow& row : mesa_rows(GetParam()))
    if (!is_for_the_swapchain(row)) theirs.push_back(digest(row));
  const RigRun run = measure_on(anv_with_display(), GetParam(), scene(compared_scene));
  for (const Row& row : run.capture.event_rows()) ours.push_back(digest(row));
  EXPECT_EQ(ours, theirs);
  expect_exact(run);
}

INSTANTIATE_TEST_SUITE_P(, IntelMeasureMode, testing::Values("draw", "shader", "rt", "batch"),
                         [](const auto& info) { return info.param; });

// Mesa's frame also holds the swapchain image's layout change, which is no event and has a command
// buffer to itself. Mesa never prints the last frame.
TEST(IntelMeasure, FramesDifferOnlyByTheSwapchainsLayoutChange) {
  std::map<std::string, double> layout_change_us;
  for (const MesaRow& row : mesa_rows("batch"))
    if (row.at("type").starts_with("ccs "))
      layout_change_us[row.at("frame")] += std::stod(row.at("time_us"));
  std::vector<MesaRow> theirs = mesa_rows("frame");
  std::erase_if(theirs, is_for_the_swapchain);
  const Rows ours = measure_on(anv_with_display(), "frame", scene(compared_scene)).capture.rows;
  ASSERT_EQ(ours.size(), 4);
  ASSERT_EQ(theirs.size(), 3);
  for (size_t i = 0; i < theirs.size(); ++i) {
    const MesaRow& row = theirs[i];
    EXPECT_EQ(std::to_string(ours[i].frame + 1), row.at("frame"));
    EXPECT_EQ(ours[i].type, row.at("type"));
    EXPECT_EQ(std::to_string(ours[i].count), row.at("count"));
    // Each of the three figures is rounded.
    EXPECT_NEAR(ours[i].time_us + layout_change_us[row.at("frame")], std::stod(row.at("time_us")),
                0.0015);
  }
}

TEST(IntelMeasure, WhenOnlyItIsSetWeSaySoAndLeaveTheFileToMesa) {
  Launch rig = on_anv();
  rig.environment["INTEL_MEASURE"] = "draw,file=mesa.csv";
  const RigRun run(run_vulkan(std::nullopt, scene("mixed"), rig));
  ASSERT_EQ(run.messages.size(), 1) << run.err;
  EXPECT_THAT(run.messages[0], HasSubstr("INTEL_MEASURE"));
  EXPECT_THAT(run.messages[0], HasSubstr("DRAWMETER"));
  EXPECT_THAT(names_in(run.folder->path()), testing::Contains(HasSubstr("mesa")).Times(1));
  const std::vector<MesaRow> rows = read_mesa_rows(run.path("mesa.csv"));
  ASSERT_EQ(rows.size(), run.statement.events.size());
  EXPECT_FALSE(rows[0].contains("flags")) << "the header is ours";
}

TEST(IntelMeasure, WithOurVariableSetTooBothMeasure) {
  Launch rig = on_anv();
  rig.environment["INTEL_MEASURE"] = "draw,file=mesa.csv";
  const RigRun run = measure_on(rig, "draw", scene("mixed"));
  expect_exact(run);
  EXPECT_GE(read_mesa_rows(run.path("mesa.csv")).size(), run.statement.events.size());
}

}  // namespace
}  // namespace drawmeter::test
