// Runs programs on the rigs of tests/rigs/.
#pragma once

#include "tests/layer/vulkan/rigs/trace.h"
#include "tests/support/vulkan_run.h"

namespace drawmeter::test {

// Mesa's Intel driver on the simulated kernel. Knobs are named without their prefix.
Launch on_anv(const Environment& knobs = {});
Launch on_mock(const Environment& knobs = {});

struct RigRun : VulkanRun {
  // Fails the test if the rig complained.
  explicit RigRun(VulkanRun run);

  Trace trace;
};

inline RigRun measure_on(const Launch& rig, const std::string& options, const Words& command) {
  return RigRun(measure(options, command, rig));
}

using Unmeasured = std::map<std::string, uint64_t>;

// Expects every event that the scene states to be in a row, and every row's time to be true.
void expect_exact(const RigRun& run);
// Expects every event to be in a row or in `unmeasured`, which the summary must repeat.
void expect_accounted(const RigRun& run);

}  // namespace drawmeter::test
