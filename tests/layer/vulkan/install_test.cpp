// The library as other programs load it, and the tree that carries it.
#include <cstdio>

#include "tests/layer/vulkan/common.h"

namespace drawmeter::test {
namespace {

std::string binutil(const std::string& tool, const std::string& option) {
  return output_of({.arguments = {require_program(tool, "binutils"), option, LAYER_LIBRARY}});
}

TEST(Library, NeedsOnlyGlibc) {
  if (is_sanitized()) skip("this build links a sanitizer's runtime");
  EXPECT_THAT(
      lines_with(binutil("readelf", "--dynamic"), "(NEEDED)"),
      AllOf(Not(IsEmpty()), Each(testing::ContainsRegex(R"(\[(libc\.so|libm\.so|ld-linux))"))));
}

TEST(Library, ExportsOnlyItsEntryPoints) {
  Words exported = split(binutil("nm", "--dynamic"), '\n');
  // A symbol that is only used has no address.
  std::erase_if(exported, [](const std::string& line) { return line.starts_with(' '); });
  EXPECT_THAT(exported, AllOf(Not(IsEmpty()), Each(testing::ContainsRegex("[Nn]egotiate"))));
}

TEST(Library, IsNeverUnloaded) {
  EXPECT_THAT(binutil("readelf", "--dynamic"), HasSubstr("NODELETE"));
}

TEST(Install, TheTreeWorksWhereverItIsMoved) {
  const TempFolder folder;
  const std::string moved = folder / "moved here";
  output_of(
      {.arguments = {CMAKE_COMMAND, "--install", BUILD_DIR, "--prefix", folder / "installed"}});
  ASSERT_EQ(std::rename((folder / "installed").c_str(), moved.c_str()), 0);
  for (const bool named : {true, false}) {
    const Launch launch{.environment = {{"DRAWMETER_ENABLE", named ? "0" : "1"}},
                        .data_dir = moved + "/share",
                        .named = named};
    VulkanProgram program("file=capture.csv", scene("basic --step"), launch);
    program.run_to_frame(1);
    const std::string maps =
        read_file("/proc/" + std::to_string(program.process().pid()) + "/maps");
    EXPECT_THAT(lines_with(maps, "libdrawmeter_vulkan"),
                AllOf(Not(IsEmpty()), Each(HasSubstr(moved))));
    const VulkanRun run = program.finish();
    expect_rows_cover(read_capture(run.path("capture.csv")), run.statement.events);
  }
  const VulkanRun run = run_vulkan(std::nullopt, scene("basic"),
                                   {.prefix = {moved + "/bin/drawmeter", "run", "--"},
                                    .data_dir = folder / "installed/share",
                                    .named = false});
  expect_rows_cover(read_capture(run.path("vulkan_scene.csv")), run.statement.events);
}

}  // namespace
}  // namespace drawmeter::test
