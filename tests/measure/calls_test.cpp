#include <gmock/gmock.h>

#include <filesystem>
#include <future>
#include <thread>

#include "base/os/input_pipe.h"
#include "tests/measure/timed_calls.h"

namespace drawmeter::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

TEST(CallLog, SumsShortCallsAndLosesNone) {
  FakeGpu gpu("draw");
  for (int frame = 0; frame < 3; ++frame, timed_frame(gpu)) {
    for (int i = 0; i < 5000; ++i) timed_upload(gpu);
    timed_upload(gpu, 2ms);
  }
  const Calls uploads = finish_calls(gpu).in_frame(1).of("upload");
  EXPECT_EQ(uploads.calls(), 5001);
  EXPECT_EQ(uploads.bytes(), 5001 * 64);
  EXPECT_EQ(std::ranges::count_if(uploads, &CallRow::is_summed), 1);
  EXPECT_THAT(uploads, testing::Contains(testing::Property(&CallRow::ns, testing::Ge(2'000'000))));
}

struct Clock {
  static uint64_t tick() { return os::now_ns() / 4'000'000; }
};

// As a GL hook does it.
void upload_in_loop(FakeGpu& gpu, CallLog::KnownThread& known) {
  constexpr const char* function = "upload()";
  if (UntimedUpload<Clock>::may_begin(known, function, 64, 0)) {
    const UntimedUpload<Clock> call(known);
  } else {
    const TimedUpload<Clock> call(&gpu.session().calls(), known, function, 64, 0);
  }
}

// Fewer frames than a thread has room for, so nothing is dropped however late the collector is.
void end_frames_while(FakeGpu& gpu, const std::atomic<int>& running) {
  int frames = 0;
  do {
    timed_frame(gpu);
    std::this_thread::sleep_for(200us);
  } while (running > 0 && ++frames < 900);
}

TEST(CallLog, CountsEveryUploadOfALoopWhileAnotherThreadEndsTheFrames) {
  constexpr uint64_t uploads = 500'000;
  FakeGpu gpu("frame");
  CallLog::KnownThread known = nullptr;
  std::atomic<int> running = 1;
  std::thread loader([&] {
    for (uint64_t i = 0; i < uploads; ++i) upload_in_loop(gpu, known);
    --running;
  });
  end_frames_while(gpu, running);
  loader.join();
  EXPECT_EQ(known, nullptr) << "it outlives its thread";
  const Calls calls = finish_calls(gpu).of("upload");
  EXPECT_EQ(calls.calls(), uploads);
  EXPECT_EQ(calls.bytes(), uploads * 64);
}

TEST(UploadLoop, SkipsOnlySmallCallsThatComeCloseTogetherWithNothingBetween) {
  // Returns how many of 1000 calls were not timed.
  const auto untimed = [](uint64_t step_ns, uint64_t bytes, uint64_t draws_between) {
    UploadLoop loop;
    int skipped = 0;
    for (uint64_t i = 1; i <= 1000; ++i) {
      const UploadLoop::Place place{"upload()", 1, i * draws_between};
      if (loop.may_skip(place, bytes)) {
        loop.skip();
        ++skipped;
      } else {
        loop.note_timed(place, bytes, i * step_ns, i * step_ns + 50, 0);
      }
    }
    return skipped;
  };
  EXPECT_GT(untimed(100, 64, 0), 900);
  EXPECT_EQ(untimed(10'000, 64, 0), 0);
  EXPECT_EQ(untimed(100, 1 << 20, 0), 0);
  EXPECT_EQ(untimed(100, 64, 1), 0);
}

// Plays 60 frames of about 1,000 calls, of which the one so many from the end takes 1 ms. A tick
// falls in that of frame `ticking`. Returns the frames in which it was not timed.
std::vector<uint64_t> frames_with_missed_stall(uint64_t from_end, uint64_t ticking) {
  UploadLoop loop;
  uint64_t ns = 0;
  std::vector<uint64_t> missed;
  for (uint64_t frame = 0; frame < 60; ++frame) {
    const UploadLoop::Place place{"upload()", 2 * frame + 101, 0};
    for (uint64_t left = 1000 + frame % 3 * 40; left > 0; --left) {
      const uint64_t start_ns = ns += 50, end_ns = ns += left == from_end ? 1'000'000 : 50;
      if (!loop.may_skip(place, 64)) {
        loop.note_timed(place, 64, start_ns, end_ns, 0);
        continue;
      }
      loop.skip();
      if (left == from_end && frame == ticking) {
        EXPECT_NEAR(loop.note_late(end_ns), start_ns, 100);
      } else if (left == from_end) {
        missed.push_back(frame);
      }
    }
  }
  return missed;
}

TEST(UploadLoop, ComesToTimeAStallThatRecurs) {
  EXPECT_THAT(frames_with_missed_stall(500, UINT64_MAX), ElementsAre(0, 1));
  EXPECT_THAT(frames_with_missed_stall(1, 5), ElementsAre(0, 1, 2, 3, 4));
}

struct TakenLines : Sink {
  void note(const Record& record) override {
    if (const auto* line = std::get_if<CallLine>(&record)) lines.push_back(line->call);
  }
  std::vector<ApiCall> lines;
};

// More than a thread's ring holds, so that they come by both ways.
TEST(CallLog, PassesOnEveryShortFrameInOrderWithTheLinesOfOtherThreads) {
  constexpr uint64_t frames = 6000;
  std::atomic<uint64_t> dropped{0};
  CallLog log(true, dropped, [] {});
  log.start(os::now_ns());
  for (uint64_t frame = 0; frame < frames; ++frame) {
    log.set_frame(frame, true, false);
    if (frame % 1000 == 500) {
      std::jthread([&] { const TimedCall call(&log, "upload()", CallKind::upload); });
    }
    log.end_frame(frame, true, false);
  }
  TakenLines taken;
  log.take(true, taken);
  EXPECT_EQ(dropped, 0);
  EXPECT_EQ(taken.lines.size(), frames + 6);
  EXPECT_TRUE(std::ranges::is_sorted(taken.lines, {}, &ApiCall::frame));
  std::erase_if(taken.lines, [](const ApiCall& line) { return line.kind != CallKind::frame; });
  const auto gap = [](const ApiCall& one, const ApiCall& next) {
    return one.end_ns != next.start_ns;
  };
  EXPECT_EQ(std::ranges::adjacent_find(taken.lines, gap), taken.lines.end());
}

TEST(CallLog, GivesTheCpuTimeOfSomeShortFramesAndOfFewOfThem) {
  std::atomic<uint64_t> dropped{0};
  CallLog log(true, dropped, [] {});
  log.start(os::now_ns());
  for (uint64_t frame = 0; frame < 1000; ++frame) {
    log.set_frame(frame, true, false);
    for (const uint64_t end_ns = os::now_ns() + 20'000; os::now_ns() < end_ns;) continue;
    log.end_frame(frame, true, false);
  }
  TakenLines taken;
  log.take(true, taken);
  std::erase_if(taken.lines,
                [](const ApiCall& line) { return line.end_ns - line.start_ns > 100'000; });
  const size_t unread = std::ranges::count(taken.lines, ApiCall::unknown, &ApiCall::cpu_ns);
  EXPECT_EQ(unread < taken.lines.size(), os::CpuClock().read().has_value());
  EXPECT_GT(unread, taken.lines.size() * 9 / 10);
}

TEST(CallLog, CountsEveryCallOfThreadsThatRaceWithTheFrames) {
  constexpr uint64_t threads = 4, each = 200'000;
  FakeGpu gpu("frame");
  std::atomic<int> running = threads;
  std::vector<std::jthread> workers;
  workers.reserve(threads);
  for (uint64_t i = 0; i < threads; ++i) {
    workers.emplace_back([&] {
      for (uint64_t call = 0; call < each; ++call) timed_upload(gpu);
      --running;
    });
  }
  end_frames_while(gpu, running);
  for (std::jthread& worker : workers) worker.join();
  EXPECT_EQ(finish_calls(gpu).of("upload").calls(), threads * each);
}

TEST(CallLog, CountsWhatItHasNoRoomFor) {
  std::atomic<uint64_t> dropped{0};
  CallLog log(true, dropped, [] {});
  log.set_frame(0, true, false);
  for (int i = 0; i < 5000; ++i) log.note_first_use(ShaderSet::of({1}), 0);
  TakenLines taken;
  log.take(true, taken);
  EXPECT_GT(dropped, 0);
  EXPECT_EQ(taken.lines.size() + dropped, 5000);
}

TEST(CallLog, TimesOnlyTheOutermostCall) {
  FakeGpu gpu("draw");
  {
    const TimedCall outer(&gpu.session().calls(), "finish()", CallKind::wait);
    timed_upload(gpu, 1ms);
  }
  EXPECT_THAT(column(finish_calls(gpu), &CallRow::call), ElementsAre("finish()"));
}

TEST(CallLog, RecordingsThatOverlapShareTheirTime) {
  FakeGpu gpu("draw");
  CallLog& log = gpu.session().calls();
  const CallStart first = log.begin_recording(), second = log.begin_recording();
  for (const CallStart& began : {first, second}) {
    std::this_thread::sleep_for(1ms);
    log.end_recording(began, "begin()");
  }
  const Calls records = finish_calls(gpu);
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(records[0].end_ns, records[1].start_ns);
}

TEST(CallLog, FollowsTheFifoAndStartsEachWindowAtItsOwnFrame) {
  const TempFolder folder;
  const std::string fifo = os::pipe_path(folder / "fifo");
  FakeGpu gpu("control=" + fifo);
  uint64_t before_window_ns = 0;
  for (int frame = 0; frame < 12; ++frame, timed_frame(gpu)) {
    if (frame == 4) write_file(fifo, "2\n");
    if (frame == 5) before_window_ns = os::now_ns();
    timed_upload(gpu);
  }
  const Calls calls = finish_calls(gpu);
  EXPECT_THAT(calls.of("upload").frames(), ElementsAre(6, 7));
  EXPECT_THAT(calls.of("frame").frames(), ElementsAre(6, 7));
  EXPECT_GT(calls.of("frame").at(0).start_ns, before_window_ns - 1000);
}

TEST(CallLog, UnderHitchKeepsTheSameFramesAndACallThatReturnsLater) {
  FakeGpu gpu("hitch=1000s,history=1");
  // GCC 12.2's std::latch can miss its wake-up on Windows.
  std::promise<void> begun, written;
  std::jthread compiler;
  for (int frame = 0; frame < 10; ++frame) {
    if (frame == 5) {
      compiler = std::jthread([&] {
        const TimedCall call(&gpu.session().calls(), "compile()", CallKind::compile);
        begun.set_value();
        written.get_future().wait();
      });
      begun.get_future().wait();
    }
    timed_frame(gpu, frame == 5 ? 2'000'000'000 : 1);
  }
  EXPECT_TRUE(gpu.wait_for_rows(2));
  written.set_value();
  compiler.join();
  const Calls calls = finish_calls(gpu);
  EXPECT_THAT(calls.frames(), ElementsAre(4, 5));
  EXPECT_THAT(calls.of("compile").frames(), ElementsAre(5));
}

TEST(CallLog, AUseUnderAnotherNameIsNotAFirst) {
  const ShaderSet& shaders = ShaderSet::of({0xf1257, 0, 0, 0, 2}, 0, "sky");
  EXPECT_TRUE(shaders.take_first_use());
  EXPECT_FALSE(shaders.take_first_use());
  EXPECT_FALSE(shaders.named("sea").take_first_use());
  EXPECT_FALSE(ShaderSet::none().take_first_use());
}

TEST(CallLog, GivesNoCpuTimeThatAnEarlierSleepLeavesInDoubt) {
  EXPECT_EQ(cpu_since(1000, {0, 0}, {2000, 2000}), 1000);
  EXPECT_EQ(cpu_since(50, {0, 0}, {2000, 550}), 500);
  EXPECT_EQ(cpu_since(1000, {0, 0}, {2000, 1000}), ApiCall::unknown);
  EXPECT_EQ(cpu_since(0, {0, ApiCall::unknown}, {2000, ApiCall::unknown}), ApiCall::unknown);
}

TEST(CallLog, ItsClockIsTheMonotonicOne) {
  FastClock clock;
  int far_off = 0;
  for (int i = 0; i < 200'000; ++i) {
    const uint64_t before = os::now_ns(), ours = clock.now_ns(), after = os::now_ns();
    far_off += ours + 5000 < before || ours > after + 5000;
  }
  EXPECT_LT(far_off, 2000);
}

TEST(CallsFile, IsCompressedIfTheCaptureIs) {
  const TempFolder folder;
  FakeGpu gpu("file=" + folder / "a.csv.zst");
  timed_frame(gpu);
  EXPECT_EQ(finish_calls(gpu).of("present").size(), 1);
}

TEST(CallsFile, AStaleOneDoesNotOutliveItsCapture) {
  const TempFolder folder;
  write_file(folder / "a.csv.calls", "stale");
  FakeGpu gpu("nocalls,file=" + folder / "a.csv");
  timed_frame(gpu);
  gpu.finish();
  EXPECT_THAT(names_in(folder.path()), ElementsAre("a.csv", "a.csv.json"));
}

TEST(CallsFile, IfItCannotBeWrittenTheCaptureGoesOn) {
  const TempFolder folder;
  std::filesystem::create_directories(folder / "a.csv.calls/in the way");
  FakeGpu gpu("file=" + folder / "a.csv");
  // These come before the file is opened. Once that has failed, calls are no longer timed.
  for (int call = 0; call < 5; ++call) timed_upload(gpu, 200us);
  for (int frame = 0; frame < 2; ++frame) timed_frame(gpu);
  const Capture capture = gpu.finish();
  EXPECT_EQ(capture.rows.size(), 2);
  EXPECT_TRUE(capture.metadata.value().complete);
  EXPECT_GE(capture.metadata.value().calls_dropped, 5);
}

}  // namespace
}  // namespace drawmeter::test
