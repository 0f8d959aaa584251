// A thread that leaves a hook by unwinding. The scene is in tests/apps/orders/unwinding.h.
#include "tests/apps/orders/unwinding.h"

#include <thread>

#include "tests/stress/subject.h"

namespace drawmeter::test {
namespace {

namespace unwinding = scenes::unwinding;

struct Unwind {
  Api api;
  std::string how, where;
};

std::ostream& operator<<(std::ostream& stream, const Unwind& unwind) {
  std::string how = unwind.how;
  std::replace(how.begin(), how.end(), '-', '_');
  return stream << unwind.api << "_" << how << "_in_" << unwind.where;
}

std::vector<Unwind> unwinds(const Words& hows, const Words& gl_calls) {
  std::vector<Unwind> all;
  for (const std::string& how : hows) {
    for (const char* call : {"submit", "record"}) {
      all.push_back({vulkan_api(), how, call});
      all.push_back({vulkan_api_with_gpu_readback(), how, call});
    }
    for (const std::string& call : gl_calls) all.push_back({egl_api(), how, call});
  }
  return all;
}

size_t draws_of(const Capture& capture, uint64_t vertices) {
  const Rows rows = capture.event_rows();
  return std::count_if(rows.begin(), rows.end(), [&](const Row& row) {
    return row.count == vertices && row.event_count == 1;
  });
}

class Unwinding : public TestWithParam<Unwind> {
 protected:
  void SetUp() override {
    if (is_sanitized()) skip("a sanitized library has no C++ runtime of its own to unwind through");
  }

  static SceneSetup setup(bool validation) {
    const auto& [api, how, where] = GetParam();
    return {.scene = "unwinding " + (api.is_gl ? how + " " : "--unwind " + how + "+") + where,
            .validation = validation,
            .timeout = patience / 4};
  }

  static std::string output_without_us(bool validation) {
    return Subject(GetParam().api, std::nullopt, setup(validation)).finish().out;
  }

  // Expects a prompt end, and all of the main thread's work in the capture. The FIFO is there since
  // reading it is a cancellation point.
  static VulkanRun run_measured(bool validation) {
    Subject subject(GetParam().api, "file=capture.csv,control=fifo,start=0", setup(validation));
    subject.process().wait_for_output("survived\n");
    const auto survived = std::chrono::steady_clock::now();
    VulkanRun run = subject.finish();
    // That is how long we wait for work that never ends.
    EXPECT_LT(std::chrono::steady_clock::now() - survived, std::chrono::seconds(2));
    run.capture = read_capture(run.path("capture.csv"));
    EXPECT_TRUE(run.capture.metadata->complete) << run.err;
    EXPECT_EQ(draws_of(run.capture, unwinding::before), unwinding::draws) << run.err;
    EXPECT_EQ(draws_of(run.capture, unwinding::after), unwinding::draws * unwinding::frames_after)
        << run.err;
    return run;
  }
};

class DebugCallback : public Unwinding {};

TEST_P(DebugCallback, EndsAsWithoutUsAndMeasuringGoesOn) {
  const bool validation = !GetParam().api.is_gl, throws = GetParam().how == "throw";
  const std::string plain = output_without_us(validation);
  const std::string ending = GetParam().how == "cancel" ? "cancelled" : "exited";
  ASSERT_EQ(plain, throws ? "caught the program's own exception\ncleaned up\nreturned\nsurvived\n"
                          : "cleaned up\n" + ending + "\nsurvived\n");
  const VulkanRun run = run_measured(validation);
  EXPECT_EQ(run.out, plain);
  EXPECT_EQ(draws_of(run.capture, unwinding::after_catch), throws ? unwinding::draws : 0)
      << run.err;
}

INSTANTIATE_TEST_SUITE_P(Unwinding, DebugCallback,
                         ValuesIn(unwinds({"throw", "exit", "cancel", "signal"},
                                          {"draw", "clear", "bind"})),
                         PrintToStringParamName());

class CancelledThread : public Unwinding {};

TEST_P(CancelledThread, RunsToItsOwnCancellationPoint) {
  const std::string plain = output_without_us(false);
  ASSERT_EQ(plain, "reached its own cancellation point\ncleaned up\ncancelled\nsurvived\n");
  EXPECT_EQ(run_measured(false).out, plain);
}

INSTANTIATE_TEST_SUITE_P(Unwinding, CancelledThread,
                         ValuesIn(unwinds({"cancel-pending"}, {"draw", "flush", "swap"})),
                         PrintToStringParamName());

// A kill at an unlucky instruction may leave one of our containers half changed, as it would a
// driver's. So a few runs may crash or hang. The others must measure all the later work.
class KilledThread : public Unwinding {
 protected:
  static bool survives() {
    Subject subject(GetParam().api, "file=capture.csv", setup(false));
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    while (!subject.process().has_ended()) {
      if (std::chrono::steady_clock::now() > deadline) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    const Outcome outcome = subject.process().finish();
    if (outcome.status != 0) return false;
    EXPECT_THAT(lines_with(outcome.out, "cleaned up"), SizeIs(unwinding::kills));
    EXPECT_THAT(lines_with(outcome.out, "exited"), SizeIs(unwinding::kills));
    // By their text, since the killed threads may have left a gap in the numbering.
    const std::string type = GetParam().api.is_gl ? ",1,DrawArrays," : ",1,draw,";
    const Words later = lines_with(read_file(subject.path("capture.csv")),
                                   type + std::to_string(unwinding::after) + ",");
    return later.size() == size_t{unwinding::draws} * unwinding::frames_after;
  }
};

TEST_P(KilledThread, SeldomTakesOthersWithIt) {
  const uint64_t runs = sized(5, 200);
  uint64_t survived = 0;
  for (uint64_t run = 0; run < runs; ++run) survived += survives();
  EXPECT_GE(survived, sized(3, 196));
  Stress::figure(survived, " of ", runs, " runs survived ", unwinding::kills, " kills each");
}

INSTANTIATE_TEST_SUITE_P(Unwinding, KilledThread,
                         ValuesIn(unwinds({"kill"}, {"draw", "flush", "swap"})),
                         PrintToStringParamName());

}  // namespace
}  // namespace drawmeter::test
