#include "tests/layer/vulkan/rigs/rig.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/support/requirements.h"

namespace drawmeter::test {
namespace {

constexpr const char* anv_trace = "anv-trace.csv";
constexpr const char* mock_trace = "mock-trace.csv";
constexpr double anv_tick_us = 1 / 19.2;
constexpr double mock_tick_us = 0.01;

Environment prefixed(const std::string& prefix, Environment knobs, const Environment& defaults) {
  knobs.insert(defaults.begin(), defaults.end());
  Environment environment;
  for (const auto& [name, value] : knobs) environment[prefix + name] = value;
  return environment;
}

}  // namespace

Launch on_anv(const Environment& knobs) {
  const std::string driver = "/usr/share/vulkan/icd.d/intel_icd." PROCESSOR ".json";
  if (!std::string_view(PROCESSOR).starts_with("x86")) skip("Mesa's Intel driver is for x86");
  require_file(driver, "mesa-vulkan-drivers");
  Environment defaults = {{"DIR", "gpu"}, {"TRACE", anv_trace}};
  if (const char* mesa = std::getenv("DRAWMETER_TEST_MESA")) defaults["MESA"] = mesa;
  if (defaults.contains("MESA") && knobs.contains("XE") && knobs.at("XE") == "1") {
    skip("a newer Mesa submits through xe's ioctls, which are not simulated");
  }
  return {.prefix = {I915_SIM_RUN},
          .driver = driver,
          .environment = prefixed("I915_SIM_", knobs, defaults),
          .debian_stack = true};
}

Launch on_mock(const Environment& knobs) {
  return {.driver = MOCK_VULKAN_ICD,
          .environment = prefixed("MOCK_VULKAN_", knobs, {{"TRACE", mock_trace}})};
}

RigRun::RigRun(VulkanRun run)
    : VulkanRun(std::move(run)),
      trace(exists(path(anv_trace)) ? read_trace(path(anv_trace), anv_tick_us)
                                    : read_trace(path(mock_trace), mock_tick_us)) {
  if (contains(err, "i915-sim:") || contains(err, "mock-vulkan:")) fail(err.substr(0, 2000));
}

void expect_exact(const RigRun& run) {
  EXPECT_FALSE(run.capture.rows.empty());
  EXPECT_EQ(run.capture.metadata->unmeasured, Unmeasured{});
  expect_rows_cover(run.capture, run.statement.events);
  expect_true_times(run.capture, run.trace, run.statement.events);
}

void expect_accounted(const RigRun& run) {
  EXPECT_EQ(run.capture.events() + run.capture.unmeasured_events(), run.statement.events.size())
      << run.err;
  for (const auto& [reason, events] : run.capture.metadata->unmeasured) {
    const Words lines = lines_with(run.err, "unmeasured (" + reason + ")");
    ASSERT_EQ(lines.size(), 1) << run.err;
    EXPECT_TRUE(contains(lines[0], " " + std::to_string(events) + " event")) << lines[0];
  }
}

}  // namespace drawmeter::test
