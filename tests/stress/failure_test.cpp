// Each of our allocations failing in turn, and each of our calls to a GL driver. Our calls to a
// Vulkan driver are failed in tests/layer/vulkan/rigs/mock_fault_test.cpp.
#include "tests/stress/subject.h"

namespace drawmeter::test {
namespace {

// Returns whether measuring went on to the end.
bool expect_accounted_or_ended(const VulkanRun& run, const VulkanRun& plain) {
  // Where we cannot even note an instance or a device, its creation fails, as Vulkan allows.
  if (run.status == out_of_memory_status) return false;
  const bool without_vulkan = contains(run.out, "no memory for Vulkan");
  EXPECT_EQ(run.statement.hash, plain.statement.hash);
  if (without_vulkan) {
    EXPECT_EQ(run.statement.events.size(), plain.statement.events.size() - 1);
  } else {
    EXPECT_EQ(run.statement.events, plain.statement.events);
  }
  const std::string path = run.path("capture.csv");
  const bool ended = contains(run.err, "(measuring is off)");
  EXPECT_FALSE(contains(run.err, "submitted no draw")) << run.err;
  if (ended && !exists(path + ".json")) return false;
  if (!exists(path + ".json")) fail("no capture, and no message\n" + run.err);
  const Capture capture = read_capture(path);
  if (ended && !capture.metadata->complete) return false;
  EXPECT_TRUE(capture.metadata->complete) << run.err;
  EXPECT_EQ(capture.events() + capture.unmeasured_events(), run.statement.events.size()) << run.err;
  return !ended;
}

struct Case {
  std::string options, scene, excused;
};

std::vector<Case> cases_for(const Api& api) {
  const std::string all = "isolate,counters=stats,shaders=saved,control=fifo,start=0";
  std::vector<Case> cases = {
      {"draw", "mixed --frames 2 --hash"},
      {all, "names --frames 1 --hash"},
      {"draw", "basic --usage simultaneous --in-flight 2 --hash"},
      {"frame", "frame_boundary --frames 2 --hash"},
      // With no memory to note that a buffer runs a secondary, nothing resets that one's queries.
      {"draw", "labels --frames 2 --hash", "query written without a reset"}};
  if (api.is_gl) cases = {{"draw", "basic"}, {all, "labels"}};
  cases.resize(sized(1, cases.size()));
  return cases;
}

class Allocations {
 public:
  Allocations(const Api& api, Case one)
      : api_(api), case_(std::move(one)), plain_(run_with(unlimited_)) {}

  // The first `count`, each alone.
  void fail_first(uint64_t count) {
    for (uint64_t at = 1; at <= count; ++at) fail_one(scarcity::main_thread, at, false);
  }

  // At full size all of them; else a few, spread over the run.
  void fail_each(scarcity::Thread thread, bool for_good, uint64_t few) {
    const uint64_t all = unlimited_->allocations[thread];
    ASSERT_GT(all, 0);
    const uint64_t step = sized(all / few + 1, 1);
    // One is made as each library loads: the C++ runtime's reserve for exceptions.
    const uint64_t first = thread == scarcity::main_thread && for_good ? 2 : 1;
    for (uint64_t at = first + step / 2; at <= all; at += step) fail_one(thread, at, for_good);
    // Those of the libraries' constructors are few, and come first.
    if (step > 1 && first > 1) fail_one(thread, 10, for_good);
  }

  uint64_t failed = 0;

 private:
  VulkanRun run_with(const Scarcity& scarcity) const {
    const SceneSetup setup{.scene = case_.scene, .scarcity = &scarcity, .excused = case_.excused};
    return Subject(api_, case_.options + ",file=capture.csv", setup).finish();
  }

  void fail_one(scarcity::Thread thread, uint64_t at, bool for_good) {
    SCOPED_TRACE(Message() << case_.scene << ": allocation " << at << " of thread " << thread
                           << (for_good ? " and all after it" : ""));
    const Scarcity scarcity;
    scarcity->failing_thread = thread;
    scarcity->first_failure = at;
    scarcity->fails_for_good = for_good;
    expect_accounted_or_ended(run_with(scarcity), plain_);
    failed += scarcity->failures > 0;
  }

  const Api& api_;
  const Case case_;
  const Scarcity unlimited_;
  const VulkanRun plain_;
};

TEST_P(Stress, FailingAllocations) {
  uint64_t failed = 0;
  const std::vector<Case> cases = cases_for(GetParam());
  const uint64_t few = GetParam().is_gl ? 1 : 8;
  // The collector is the same for each API, and the first two cases take it down all its paths.
  const bool sweeps_collector = !at_full_size() || GetParam().name == std::string_view("Vulkan");
  for (size_t i = 0; i < cases.size(); ++i) {
    Allocations allocations(GetParam(), cases[i]);
    for (const bool for_good : {false, true}) {
      allocations.fail_each(scarcity::main_thread, for_good, few);
      if (sweeps_collector && i < 2) allocations.fail_each(scarcity::other_threads, for_good, few);
    }
    failed += allocations.failed;
  }
  EXPECT_GT(failed, 0);
  figure(failed, " runs, half with one allocation failing and half with all from there on");
}

const Api& both_apis() {
  static const Api api{"Both", true, egl_api().environment, "", /*also_vulkan=*/true};
  return api;
}

// Whichever API starts the session, what is thrown for one must not cross into the other's library.
TEST(BothApisStress, FailingAllocations) {
  uint64_t failed = 0;
  for (const char* name : {"both-apis", "both-apis gl-first"}) {
    Allocations allocations(both_apis(), {"draw", name});
    for (const bool for_good : {false, true}) {
      allocations.fail_each(scarcity::main_thread, for_good, 4);
      allocations.fail_each(scarcity::other_threads, for_good, 4);
    }
    failed += allocations.failed;
  }
  EXPECT_GT(failed, 0);
  Stress::figure(failed, " runs");
}

// These come before there is a session, and up to the queue, which the scene gets after recording.
TEST(BothApisStress, FailingEarlyAllocations) {
  Allocations allocations(both_apis(), {"draw", "both-apis"});
  allocations.fail_first(100);
  EXPECT_EQ(allocations.failed, 100);
}

TEST_P(GlStress, FailingDriverCalls) {
  const auto run_failing = [&](uint64_t at) {
    const SceneSetup setup{.scene = "basic", .environment = {{"SPY_FAIL", std::to_string(at)}}};
    return Subject(GetParam(), "file=capture.csv", setup).finish();
  };
  const VulkanRun plain = run_failing(0);
  uint64_t failed = 0;
  for (uint64_t at = 1;; at += sized(29, 1), ++failed) {
    const VulkanRun run = run_failing(at);
    if (!contains(run.err, "spy: fails")) break;
    SCOPED_TRACE("call " + std::to_string(at));
    EXPECT_TRUE(expect_accounted_or_ended(run, plain));
  }
  EXPECT_GT(failed, 0);
  figure(failed, " runs, each with every draw in a row or counted");
}

}  // namespace
}  // namespace drawmeter::test
