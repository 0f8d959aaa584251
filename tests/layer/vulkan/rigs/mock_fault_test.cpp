// A driver that fails calls, or loses the device.
#include <gmock/gmock.h>

#include <set>

#include "tests/layer/vulkan/rigs/rig.h"
#include "tests/support/sanitizers.h"

namespace drawmeter::test {
namespace {

using testing::HasSubstr;

struct Subject {
  const char* name;
  const char* options;
  const char* scene;
  Environment knobs;
  std::set<std::string> spared;  // Calls that are not failed.
};

// How a scene ended when one call failed.
struct Ending {
  bool reached;         // The scene got as far as that call.
  std::string failure;  // Where the scene stopped with an error; empty if it did not.
};

class MockFailure : public testing::TestWithParam<Subject> {
 protected:
  static Launch failing(const std::string& call, int at) {
    Environment knobs = GetParam().knobs;
    knobs.insert({{"CALL_LOG", "calls"}, {"FAIL_CALL", call}, {"FAIL_AT", std::to_string(at)}});
    return on_mock(knobs);
  }

  // The harness wants to know the exit status beforehand, so a shell swallows a scene's own 1.
  static RigRun attempt(Launch rig, bool with_us) {
    rig.prefix = {"sh", "-c", R"("$@" || [ $? = 1 ])", "sh"};
    rig.validation = false;
    const Words command = scene(GetParam().scene);
    if (!with_us) return RigRun(run_without_us(command, rig));
    return RigRun(run_vulkan(GetParam().options + std::string(",file=capture.csv"), command, rig));
  }

  static Ending ending_of(const RigRun& run) {
    const Words failures = lines_with(run.err, "vulkan_scene: ");
    return {contains(read_file(run.path("calls")), " failed"), failures.empty() ? "" : failures[0]};
  }

  static std::multiset<std::string> calls_made(bool with_us) {
    const Words calls = split(read_file(attempt(failing("", 0), with_us).path("calls")), '\n');
    return {calls.begin(), calls.end()};
  }

  // Where the scene stops if one of its own calls of that name fails.
  static std::set<std::string> own_failures(const std::string& call, size_t count) {
    std::set<std::string> failures;
    for (size_t at = 1; at <= count; ++at)
      failures.insert(ending_of(attempt(failing(call, at), false)).failure);
    return failures;
  }

  // Returns how many of the failures the scene never noticed.
  static int fail_each(const std::string& call, const std::set<std::string>& own) {
    int absorbed = 0;
    for (int at = 1; !HasFailure(); ++at) {
      SCOPED_TRACE("call " + std::to_string(at) + " of " + call);
      const Ending ending = ending_of(attempt(failing(call, at), true));
      if (!ending.reached) break;
      if (!ending.failure.empty()) {
        EXPECT_THAT(own, testing::Contains(ending.failure)) << "our failure reached the program";
        continue;
      }
      ++absorbed;
      expect_unharmed(failing(call, at));
    }
    return absorbed;
  }

  static void expect_unharmed(const Launch& rig) {
    const RigRun run = measure_on(rig, GetParam().options, scene(GetParam().scene));
    expect_accounted(run);
    expect_true_times(run.capture, run.trace, run.statement.events);
  }
};

TEST_P(MockFailure, NoneOfOurCallsFailingReachesTheProgram) {
  const std::multiset<std::string> own = calls_made(false), all = calls_made(true);
  int absorbed = 0;
  for (const std::string& call : std::set(all.begin(), all.end())) {
    if (GetParam().spared.contains(call)) continue;
    if (all.count(call) > own.count(call))
      absorbed += fail_each(call, own_failures(call, own.count(call)));
  }
  EXPECT_GT(absorbed, 0);
  // For scripts/stress.
  std::printf("figure: FailingDriverCalls/Vulkan%s: %d runs\n", GetParam().name, absorbed);
}

const Subject subjects[] = {
    {"OnTheHost", "draw", "basic --frames 2 --draws 300", {}},
    {"OnTheGpu",
     "draw",
     "basic --frames 2 --draws 300 --usage reused",
     {{"HOST_QUERY_RESET", "0"}}},
    {"OutOfMemoryForGood",
     "draw",
     "basic --frames 2 --usage reused",
     {{"HOST_QUERY_RESET", "0"}, {"FAIL_COUNT", "1000000"}},
     // A driver that can record no more leaves no way to reset a query.
     {"vkBeginCommandBuffer", "vkEndCommandBuffer"}},
    {"FromOutside", "draw", "basic --frames 2 --usage simultaneous", {}},
    {"Counting", "draw,counters=stats", "basic --frames 2", {}},
    {"Isolating", "draw,isolate", "basic --frames 2", {}},
};

INSTANTIATE_TEST_SUITE_P(, MockFailure, testing::ValuesIn(subjects),
                         [](const auto& info) { return info.param.name; });

TEST(MockFault, WithNoQueryPoolAtAllEveryEventIsCounted) {
  const Launch rig =
      on_mock({{"FAIL_CALL", "vkCreateQueryPool"}, {"FAIL_AT", "1"}, {"FAIL_COUNT", "1000000"}});
  const RigRun run = measure_on(rig, "draw", scene("mixed"));
  expect_accounted(run);
  EXPECT_EQ(run.capture.metadata->unmeasured, (Unmeasured{{"out_of_memory", 21}}));
  EXPECT_EQ(run.trace.shader_work().size(), 18);
}

class MockEnding : public testing::TestWithParam<const char*> {
 protected:
  // The scene stops at the driver's error, destroys everything, and exits with 1.
  static RigRun measure_until_error(Environment knobs, const std::string& arguments) {
    knobs["HOST_QUERY_RESET"] = GetParam();
    Launch rig = on_mock(knobs);
    rig.status = 1;
    // The validation layer does not know that a lost device has finished with everything. Cleaning
    // up, it then takes two of its own locks in an order that ThreadSanitizer reports.
    if (knobs.contains("LOSE_AT")) {
      rig.own_faults = {"is in use", "currently in use"};
      rig.validation = !is_sanitized();
    }
    RigRun run = measure_on(rig, "draw", scene("basic --frames 9 " + arguments));
    expect_true_times(run.capture, run.trace, run.statement.events);
    return run;
  }
};

TEST_P(MockEnding, AFailedSubmitLeavesNoTrace) {
  // The first submit only changes a layout.
  const RigRun run = measure_until_error({{"FAIL_CALL", "vkQueueSubmit"}, {"FAIL_AT", "4"}}, "");
  EXPECT_THAT(run.err, HasSubstr("VkResult -2"));
  EXPECT_EQ(run.statement.events.size(), 6);
  expect_exact(run);
}

TEST_P(MockEnding, ALostDeviceKeepsFinishedRowsAndCountsTheRest) {
  const RigRun run = measure_until_error({{"LOSE_AT", "8"}}, "");
  EXPECT_THAT(run.err, HasSubstr("VkResult -4"));
  expect_accounted(run);
  EXPECT_THAT(run.err, HasSubstr("the device was lost"));
  EXPECT_THAT(run.capture.frames(), testing::ElementsAre(0, 1));
  EXPECT_THAT(run.capture.metadata->unmeasured, testing::ElementsAre(testing::Key("device_lost")));
}

TEST_P(MockEnding, ALostDeviceCountsAllThatWasInFlight) {
  const RigRun run =
      measure_until_error({{"LOSE_AT", "8"}, {"LATENCY_US", "5000"}}, "--in-flight 3");
  EXPECT_THAT(run.err, HasSubstr("VkResult -4"));
  expect_accounted(run);
  EXPECT_THAT(run.capture.metadata->unmeasured,
              testing::ElementsAre(testing::Pair("device_lost", testing::Ge(3))));
}

INSTANTIATE_TEST_SUITE_P(, MockEnding, testing::Values("1", "0"), [](const auto& info) {
  return info.index == 0 ? "OnTheHost" : "OnTheGpu";
});

}  // namespace
}  // namespace drawmeter::test
