// From a scene that is late or slow for a known reason to the word for it in `report`.
#include <nlohmann/json.hpp>

#include "tests/layer/gl/run.h"
#include "tests/layer/vulkan/rigs/rig.h"
#include "tests/support/pacing.h"

namespace drawmeter::test {
namespace {

using Case = std::tuple<std::string, std::string>;  // An API, and a cause or a limit.

VulkanRun measure_paced(const std::string& api, const std::string& words, const std::string& why) {
  if (api == "gl") {
    return gl::measure("draw", gl::scene(words + why + (why == "wait" ? "" : " glx")));
  }
  if (why != "upload" && why != "readback") {
    return measure("draw", scene(words + why + " --window"),
                   {.validation = false, .display = true});
  }
  // These take no time on lavapipe.
  const char* call =
      why == "upload" ? "vkFlushMappedMemoryRanges" : "vkInvalidateMappedMemoryRanges";
  return measure("draw,hitch=100ms", scene(words + why), on_mock({{"SLOW_CALL", call}}));
}

nlohmann::json report_on(const VulkanRun& run) {
  return nlohmann::json::parse(
      output_of({{DRAWMETER_COMMAND, "report", "--json", run.path("capture.csv")}}));
}

std::string case_name(const testing::TestParamInfo<Case>& info) {
  std::string name = std::get<0>(info.param) + "_" + std::get<1>(info.param);
  std::ranges::replace(name, '-', '_');
  return name;
}

class Late : public testing::TestWithParam<Case> {};

TEST_P(Late, HasItsCause) {
  const auto& [api, cause] = GetParam();
  const VulkanRun run = measure_paced(api, "late --cause ", cause);
  const nlohmann::json hitches = report_on(run)["hitches"];
  // The machine itself may hold up a frame, which takes 10 ms.
  for (const nlohmann::json& hitch : hitches) {
    EXPECT_GT(calls_of(run).in_frame(hitch["frame"]).of("frame").at(0).ns(), 25'000'000) << hitch;
  }
  if (cause == "none") return;
  ASSERT_FALSE(hitches.empty());
  EXPECT_EQ(hitches[0]["frame"], late_frame);
  EXPECT_EQ(hitches[0]["cause"], cause == "first-use" ? "first use" : cause) << hitches[0];
}

INSTANTIATE_TEST_SUITE_P(Pacing, Late,
                         testing::Combine(testing::Values("vulkan", "gl"),
                                          testing::Values("gpu", "compile", "first-use", "allocate",
                                                          "upload", "readback", "wait", "present",
                                                          "cpu", "sleep", "none")),
                         case_name);

class Limited : public testing::TestWithParam<Case> {};

TEST_P(Limited, HasItsLimit) {
  const auto& [api, limit] = GetParam();
  const nlohmann::json report = report_on(measure_paced(api, "limited --by ", limit));
  EXPECT_EQ(report["limited_by"], limit) << report.value("limit_detail", "");
}

INSTANTIATE_TEST_SUITE_P(Pacing, Limited,
                         testing::Combine(testing::Values("vulkan", "gl"),
                                          testing::Values("gpu", "cpu", "sync", "vsync", "sleep")),
                         case_name);

}  // namespace
}  // namespace drawmeter::test
