#include "tests/layer/gl/run.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/requirements.h"
#include "tests/support/sanitizers.h"

namespace drawmeter::test::gl {

Words scene(const std::string& words) {
  Words command = split(words, ' ');
  command.insert(command.begin(), GL_SCENE);
  return command;
}

// The newer stack has no GLES, so these tests keep to Debian's.
Launch launch_for(const std::optional<std::string>& options, const Words& command,
                  const Conditions& conditions) {
  Launch launch{
      .prefix = conditions.prefix,
      .environment = conditions.environment,
      .named = conditions.vulkan,
      .validation = false,
      .display = conditions.display || std::count(command.begin(), command.end(), "glx") > 0,
      .debian_stack = true};
  if (options) append_to_list(launch.environment, "LD_PRELOAD", GL_LIBRARY);
  for (const std::string& library : conditions.below) {
    append_to_list(launch.environment, "LD_PRELOAD", library);
  }
  return launch;
}

VulkanRun run(const std::optional<std::string>& options, const Words& command,
              const Conditions& conditions) {
  VulkanProgram program(options, command, launch_for(options, command, conditions));
  if (!conditions.input.empty()) program.process().write_input(conditions.input);
  return program.finish();
}

VulkanRun measure(const std::string& options, const Words& command, const Conditions& conditions) {
  VulkanRun result = run(options + ",file=capture.csv", command, conditions);
  if (!exists(result.path("capture.csv"))) fail("no capture was written\n" + result.err);
  result.capture = read_capture(result.path("capture.csv"));
  EXPECT_TRUE(result.capture.metadata->complete) << result.err;
  return result;
}

double sum_in_frame(const Capture& capture, uint64_t frame, double Row::*member) {
  double sum = 0;
  for (const Row& row : capture.rows) sum += row.frame == frame ? row.*member : 0;
  return sum;
}

void expect_a_row_per_event(const VulkanRun& run) {
  EXPECT_FALSE(run.statement.events.empty());
  EXPECT_EQ(run.capture.rows.size(), run.statement.events.size()) << run.err;
  EXPECT_EQ(run.capture.unmeasured_events(), 0) << run.err;
  expect_rows_cover(run.capture, run.statement.events);
}

}  // namespace drawmeter::test::gl
