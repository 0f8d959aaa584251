// What the scenes of tests/apps/orders/pacing.h must leave in a .calls file, in either API.
//
// A busy machine makes any span longer, so times are held only to lower bounds, and to the CPU
// times, which it does not change.
#pragma once

#include <gmock/gmock.h>

#include <set>

#include "tests/support/calls.h"
#include "tests/support/vulkan_run.h"

namespace drawmeter::test {

inline constexpr uint64_t late_frame = 40, scene_delay_ns = 300'000'000;

inline Calls calls_of(const VulkanRun& run) { return read_calls(run.path("capture.csv")); }

// The frames follow each other, on the scene's thread, and each ends as its present returns.
inline void expect_presented_frames(const VulkanRun& run, const std::string& present) {
  const Calls calls = calls_of(run), frames = calls.of("frame"), presents = calls.of(present);
  const Metadata& metadata = run.capture.metadata.value();
  ASSERT_EQ(frames.size(), 60);
  ASSERT_EQ(presents.size(), 60);
  for (size_t i = 0; i < frames.size(); ++i) {
    EXPECT_EQ(frames[i].start_ns, i == 0 ? metadata.start_ns : frames[i - 1].end_ns);
    EXPECT_EQ(frames[i].end_ns, presents[i].end_ns);
    EXPECT_EQ(frames[i].call, present);
    EXPECT_EQ(presents[i].frame, i);
    EXPECT_EQ(frames[i].thread, run.pid);
  }
  EXPECT_EQ(metadata.threads.at(std::to_string(run.pid)), "render");
  EXPECT_EQ(metadata.calls_dropped, 0);
}

inline void expect_late_for(const VulkanRun& run, const std::string& kind) {
  const Calls late = calls_of(run).in_frame(late_frame);
  ASSERT_EQ(late.of("frame").size(), 1);
  const CallRow frame = late.of("frame")[0];
  const uint64_t cpu_ns = frame.cpu_ns.value();
  EXPECT_GE(frame.ns(), scene_delay_ns * 9 / 10);
  if (kind == "cpu") {
    EXPECT_NEAR(cpu_ns, scene_delay_ns * 1.25, scene_delay_ns * 0.25);
  } else if (kind != "sleep") {
    EXPECT_GE(late.of(kind).ns(), scene_delay_ns / 3);
  }
  if (kind == "sleep" || kind == "wait" || kind == "acquire" || kind == "present") {
    EXPECT_LT(cpu_ns, scene_delay_ns / 4);
  }
}

// Each pair of shaders that the capture shows for the first time from `first_frame` on has one
// line, in that frame, and there is no other.
inline void expect_first_uses(const Calls& calls, const Capture& whole, uint64_t first_frame = 0) {
  std::set<std::string> seen;
  std::multiset<std::pair<uint64_t, std::string>> expected, found;
  for (const Row& row : whole.event_rows()) {
    const std::string hashes = row.vs + " " + row.fs;
    if (seen.insert(hashes).second && row.frame >= first_frame) expected.emplace(row.frame, hashes);
  }
  for (const CallRow& row : calls.of("first use")) found.emplace(row.frame, row.name);
  EXPECT_GE(expected.size(), 6);
  EXPECT_EQ(found, expected);
}

}  // namespace drawmeter::test
