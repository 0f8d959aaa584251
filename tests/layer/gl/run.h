// Runs GL programs under the interposer, on llvmpipe unless told otherwise.
#pragma once

#include <optional>

#include "tests/support/vulkan_run.h"

namespace drawmeter::test::gl {

struct Conditions {
  Environment environment;
  Words prefix;
  Words below;  // Libraries that are preloaded after ours.
  bool display = false;
  bool vulkan = false;  // Switches the Vulkan layer on as well.
  std::string input;
};

// Makes Mesa a GL 2.1 driver whose only timer is GL_EXT_timer_query.
inline const Environment without_timestamps = {{"MESA_GL_VERSION_OVERRIDE", "2.1"},
                                               {"MESA_EXTENSION_OVERRIDE", "-GL_ARB_timer_query"}};

// The command for a scene, as in scene("basic es").
Words scene(const std::string& words);

// Without `options`, nothing of ours is loaded.
Launch launch_for(const std::optional<std::string>& options, const Words& command,
                  const Conditions& conditions = {});
VulkanRun run(const std::optional<std::string>& options, const Words& command,
              const Conditions& conditions = {});
// Adds `file=capture.csv` to the options, and reads that capture, which must be complete.
VulkanRun measure(const std::string& options, const Words& command,
                  const Conditions& conditions = {});

// The scene "pause" sleeps for so long in this frame.
inline constexpr double pause_us = 400'000;
inline constexpr uint64_t paused_frame = 2;
inline constexpr const char* every_mode[] = {"draw",  "shader",  "rt",        "batch",
                                             "frame", "isolate", "rt,isolate"};

// Of one column, over the rows of one frame.
double sum_in_frame(const Capture& capture, uint64_t frame, double Row::*member);

// Expects a row for each event that the scene says it ran, and nothing unmeasured.
void expect_a_row_per_event(const VulkanRun& run);

}  // namespace drawmeter::test::gl
