// The limit, and the causes of stutters and idle gaps, on programs whose every call is given.
#include <fmt/core.h>

#include "report/analysis/findings.h"
#include "report/write/diff_report.h"
#include "report/write/text_report.h"
#include "tests/report/fixture.h"

namespace drawmeter::test {
namespace {

// Plays thread 7 and one GPU queue, on one clock, in milliseconds.
class MadeProgram {
 public:
  uint64_t frames = 60;
  uint64_t reads_one_in = 1;  // Of the frames under 200 us, only these have a CPU time.
  Request request{.dimensions = all_dimensions, .for_comparison = true};

  void work(double ms) { pass(ms, ms); }
  void sleep(double ms) { pass(ms, 0); }

  void starve(double ms) {
    others_ += fmt::format("ready:{:.0f} ", ms * 1e6);
    sleep(ms);
  }

  void call(const std::string& kind, const std::string& function, double ms, double cpu_ms,
            const std::string& name = "") {
    add_line(7, kind, function, ms, cpu_ms, name);
    pass(ms, cpu_ms);
  }

  // Thread 8 does something, in a call if there is a `kind`, while thread 7 is blocked.
  void wait_for_worker(double ms, const std::string& kind = "") {
    if (!kind.empty()) add_line(8, kind, "vkWorker", ms, ms, "");
    others_ += fmt::format("8:{:.0f} ", ms * 1e6);
    sleep(ms);
  }

  void submit(double gpu_ms, uint32_t shader = 1) {
    call("submit", "vkQueueSubmit", 0.1, 0.1);
    const double start = std::max(now_, gpu_ends_.back());
    rows_.add(frame_,
              {.us = 1000 * gpu_ms, .fs = shader, .idle_us = 1000 * (start - gpu_ends_.back())});
    gpu_ends_.push_back(start + gpu_ms);
  }

  // For the last submit, or one before it.
  void wait(size_t back = 0) {
    const double end = gpu_ends_[gpu_ends_.size() - 1 - std::min(back, gpu_ends_.size() - 1)];
    call("wait", "vkWaitForFences", std::max(0.0, end - now_), 0);
  }

  void present_at_refresh() { call("present", "vkQueuePresentKHR", 20 - std::fmod(now_, 20), 0); }

  Analysis run(const std::function<void(uint64_t frame)>& body, const std::string& keys = "",
               bool with_calls = true) {
    for (; frame_ < frames; ++frame_) {
      const double began = now_;
      body(frame_);
      const bool is_read = now_ - began >= 0.2 || frame_ % reads_one_in == 0;
      const std::string cpu = fmt::format("{:.0f}", std::exchange(cpu_ms_, 0) * 1e6);
      const std::string others = std::exchange(others_, "");
      calls_ += fmt::format("{},{},{},{},7,frame,vkQueuePresentKHR,,{},\n", ns(began), ns(now_),
                            is_read ? cpu : "", frame_, is_read ? others : "");
    }
    const CaptureFile file(
        rows_.text(),
        fmt::format(
            R"({{"format": 1, "complete": true, "frame_kind": "present", "start_ns": {0}, "threads":
            {{"7": "render", "8": "worker"}}, "queues": [{{"tick_ns": 10, "clock_pairs":
            [[{1}, {0}]]}}]{2}}})",
            ns(0), MadeCapture::first_tick, keys));
    if (with_calls) write_file(file.path() + ".calls", calls_);
    return analyse(file.path(), request);
  }

 private:
  static uint64_t ns(double ms) { return 5'000'000'000 + std::llround(ms * 1e6); }

  void pass(double ms, double cpu_ms) {
    now_ += ms;
    cpu_ms_ += cpu_ms;
  }

  void add_line(int thread, const std::string& kind, const std::string& function, double ms,
                double cpu_ms, const std::string& name) {
    calls_ += fmt::format("{},{},{:.0f},{},{},{},{},,{},1\n", ns(now_), ns(now_ + ms), cpu_ms * 1e6,
                          frame_, thread, kind, function, name);
  }

  MadeCapture rows_;
  std::string calls_ = "start_ns,end_ns,cpu_ns,frame,thread,kind,call,bytes,name,site\n";
  std::string others_;
  std::vector<double> gpu_ends_ = {0};
  uint64_t frame_ = 0;
  double now_ = 0;
  double cpu_ms_ = 0;
};

using Step = std::function<void(MadeProgram&)>;

// Two frames are in flight, and frame 40 does something more.
Analysis late_by(const Step& step, const std::string& keys = "", bool with_calls = true) {
  MadeProgram program;
  const auto body = [&](uint64_t frame) {
    program.work(8);
    program.submit(4);
    if (frame == 40) step(program);
    if (frame > 40) program.submit(0.1, 2);
    program.wait(2);
  };
  return program.run(body, keys, with_calls);
}

void expect_hitch(const Analysis& analysis, Cause cause, const std::string& words,
                  uint64_t frame = 40) {
  ASSERT_EQ(analysis.hitches.size(), 1) << words;
  const Hitch& hitch = analysis.hitches[0];
  EXPECT_EQ(std::pair(hitch.frame, name_of(hitch.cause)), std::pair(frame, name_of(cause)));
  EXPECT_THAT(hitch.detail, HasSubstr(words));
}

TEST(Hitches, ASampleOfTheCpuSideGivesTheSameAnswers) {
  const auto answers = [](size_t most_cpu_frames, size_t most_kept) {
    MadeProgram program;
    program.frames = 5000;
    program.request = {.most_cpu_frames = most_cpu_frames};
    const Analysis analysis = program.run([&](uint64_t frame) {
      program.work(8);
      if (frame % 700 == 99) program.call("compile", "vkSlow", 40.0 + frame / 100.0, 1);
      if (frame == 600) program.wait_for_worker(130, "upload");
      program.submit(frame == 4500 ? 150 : 4);
      program.call("present", "vkQueuePresentKHR", 2, 0);
      program.wait(1);
    });
    EXPECT_LE(analysis.cpu.frames.size(), most_kept);
    EXPECT_LE(analysis.cpu.long_calls.size(), 2 * most_kept);
    EXPECT_EQ(analysis.hitches.size(), 10);
    std::vector sentences = {analysis.limit.sentence, describe_pace(analysis),
                             analysis.gaps.at(0).cause};
    for (const Hitch& hitch : analysis.hitches) sentences.push_back(describe_hitch(hitch));
    return sentences;
  };
  EXPECT_EQ(answers(1000, 200), answers(5000, 5000));
}

TEST(Hitches, ASlowCallIsNamed) {
  EXPECT_THAT(late_by([](MadeProgram&) {}).hitches, IsEmpty());
  for (const Cause cause : {Cause::compile, Cause::allocate, Cause::upload, Cause::readback,
                            Cause::wait, Cause::present}) {
    const Analysis analysis = late_by([&](MadeProgram& program) {
      program.call(std::string(name_of(cause)), "vkSlow", 200, 1, "0xabc");
    });
    expect_hitch(analysis, cause, "vkSlow (0xabc) took 200 ms");
    EXPECT_THAT(describe_hitch(analysis.hitches.at(0)),
                HasSubstr("at 0.3 s, lasted 208 ms, against 8.10 ms"));
    EXPECT_EQ(analysis.gaps.at(0).cause, "thread 'render' was mostly in vkSlow");
  }
}

TEST(Hitches, WorkingIsToldFromSleeping) {
  const Analysis working = late_by([](MadeProgram& program) { program.work(200); });
  expect_hitch(working, Cause::cpu, "Thread 'render' worked for 208 ms, against 8.00 ms");
  EXPECT_THAT(working.gaps.at(0).cause, HasSubstr("mostly working"));
  const Analysis sleeping = late_by([](MadeProgram& program) { program.sleep(200); });
  expect_hitch(sleeping, Cause::sleep, "outside the timed calls for 200 ms");
  EXPECT_THAT(sleeping.gaps.at(0).cause, HasSubstr("mostly off the CPU"));
  expect_hitch(late_by([](MadeProgram& program) { program.starve(200); }), Cause::cpu,
               "waited for a free core");
}

TEST(Hitches, AThreadThatIsWaitedForIsNamed) {
  expect_hitch(late_by([](MadeProgram& program) { program.wait_for_worker(200, "compile"); }),
               Cause::compile, "Thread 'worker' spent 200 ms in vkWorker");
  expect_hitch(late_by([](MadeProgram& program) { program.wait_for_worker(200); }), Cause::cpu,
               "Thread 'worker' worked for 200 ms");
}

TEST(Hitches, SeveralSmallCausesAreNoCause) {
  const Step all = [](MadeProgram& program) {
    program.work(50);
    program.sleep(50);
    program.call("upload", "glA", 50, 50);
    program.call("allocate", "glB", 51, 51);
  };
  expect_hitch(late_by(all), Cause::unknown, "No one thing explains it");
}

TEST(Hitches, SlowGpuWorkIsBlamedAndNotTheLaterWaitForIt) {
  const Step heavy = [](MadeProgram& program) { program.submit(200); };
  for (const bool with_calls : {true, false}) {
    expect_hitch(late_by(heavy, "", with_calls), Cause::gpu,
                 "draw fs=0x1 took 204 ms, against 4.00 ms");
  }
}

TEST(Hitches, AFirstUseIsNoSlowShader) {
  const auto first_use = [](double cpu_ms, double gpu_ms) {
    return [=](MadeProgram& program) {
      program.call("compile", "first use", cpu_ms, cpu_ms, "0x2");
      program.submit(gpu_ms, 2);
    };
  };
  expect_hitch(late_by(first_use(200, 0.1)), Cause::first_use, "a set of shaders (0x2)");
  expect_hitch(late_by(first_use(0, 200)), Cause::first_use, "a set of shaders (0x2)");
  expect_hitch(late_by(first_use(0, 200), "", false), Cause::first_use, "First use");
  // The rows of a window do not show what ran before it.
  expect_hitch(late_by(first_use(0, 200), R"(, "options": "control=f")", false), Cause::gpu, "GPU");
}

TEST(Hitches, TheCostliestFirstUseIsNamedWithItsCallSite) {
  const auto draws = [](MadeProgram& program) {
    program.call("compile", "first use", 5, 5, "0x3");
    program.call("compile", "first use", 200, 200, "0x2");
  };
  const std::string stacks = R"(, "options": "stacks", "sites": {"1": [[1, 4660]]},
      "modules": {"1": {"path": "/missing/game"}})";
  expect_hitch(late_by(draws, stacks), Cause::first_use,
               "2 sets of shaders (0x2 at game+0x1234, ...)");
}

TEST(Hitches, RowsAloneDoNotGuessAtTheCpu) {
  expect_hitch(late_by([](MadeProgram& program) { program.work(200); }, "", false), Cause::unknown,
               "no CPU side", 41);
}

TEST(Hitches, ComeFirstInACaptureOfStutters) {
  const std::string text = text_report(
      late_by([](MadeProgram& program) { program.sleep(5); }, R"(, "options": "hitch=12ms")"), {});
  EXPECT_LT(text.find("1 stutter: 1 sleep\nFrame 40, at 0.3 s, lasted 13.1 ms"),
            text.find("Per frame"));
}

Analysis steadily(const Step& step, const std::string& keys = "") {
  MadeProgram program;
  return program.run([&](uint64_t) { step(program); }, keys);
}

void expect_limit(const Analysis& analysis, LimitedBy by, const std::string& words) {
  EXPECT_EQ(analysis.limit.by, by) << analysis.limit.sentence;
  EXPECT_THAT(analysis.limit.sentence, HasSubstr(words));
  EXPECT_THAT(analysis.hitches, IsEmpty());
}

Step frame_of(double work_ms, double sleep_ms, double gpu_ms, size_t in_flight) {
  return [=](MadeProgram& program) {
    program.work(work_ms);
    program.sleep(sleep_ms);
    program.submit(gpu_ms);
    program.wait(in_flight);
  };
}

TEST(Limit, IsNamed) {
  expect_limit(steadily(frame_of(2, 0, 16, 1)), LimitedBy::gpu, "");
  expect_limit(steadily(frame_of(15.9, 0, 8, 1)), LimitedBy::cpu,
               "thread 'render' works for 16.0 ms of 16.0 ms");
  expect_limit(steadily(frame_of(8, 0, 8, 0)), LimitedBy::sync,
               "waits for 8.00 ms of 16.1 ms, most of all in vkWaitForFences");
  expect_limit(steadily(frame_of(2, 12, 2, 0)), LimitedBy::sleep, "for 12.0 ms of 16.1 ms");
  const Step elsewhere = [](MadeProgram& program) {
    program.wait_for_worker(16);
    program.submit(1);
  };
  expect_limit(steadily(elsewhere), LimitedBy::cpu, "thread 'worker' works");
  const Step shown = [](MadeProgram& program) {
    frame_of(2, 0, 3, 1)(program);
    program.present_at_refresh();
  };
  expect_limit(steadily(shown, R"(, "vsync": true)"), LimitedBy::vsync, "vkQueuePresentKHR");
  const Step too_fast = [](MadeProgram& program) {
    program.submit(0.1);
    program.call("present", "vkQueuePresentKHR", 0.7, 0);
  };
  expect_limit(steadily(too_fast, R"(, "vsync": true)"), LimitedBy::unknown, "no refresh rate");
  expect_limit(steadily(shown, R"(, "vsync": false)"), LimitedBy::unknown, "did not ask for vsync");
}

TEST(Latency, GrowsWithTheFramesInFlight) {
  EXPECT_NEAR(steadily(frame_of(2, 0, 16, 0)).latency.value().median, 16.1e6, 1000);
  EXPECT_NEAR(steadily(frame_of(2, 0, 16, 1)).latency.value().median, 30e6, 1000);
}

TEST(Latency, TheOnePercentLowIsTheMeanOfTheSlowestHundredth) {
  MadeCapture capture;
  for (uint64_t frame = 0; frame <= 200; ++frame) {
    capture.add(frame, {.us = frame == 50 ? 40'000.0 : frame == 150 ? 60'000 : 10'000});
  }
  EXPECT_THAT(describe_pace(analyse_text(capture.text())), HasSubstr("The 1% low is 20.0 fps"));
}

TEST(CpuSide, DiffGivesItsChangeByKind) {
  const auto uploading = [](double ms) {
    return Side{"", {steadily([=](MadeProgram& program) {
                  program.call("upload", "glBufferData", ms, ms);
                  frame_of(2, 0, 1, 1)(program);
                })}};
  };
  const std::string text = diff_text(compare(uploading(1), uploading(3)), {}, {});
  EXPECT_THAT(lines_with(text, "upload"),
              ElementsAre(testing::ContainsRegex("1.00 ms +3.00 ms.*slower")));
  EXPECT_THAT(lines_with(text, "other work"), ElementsAre(HasSubstr("within noise")));
}

// Each frame submits for 0.1 ms and works for `ms`, and one in 25 sleeps for 1 ms too.
Analysis with_short_frames(double ms, uint64_t reads_one_in) {
  MadeProgram program;
  program.frames = 1000;
  program.reads_one_in = reads_one_in;
  return program.run([&](uint64_t frame) {
    program.work(frame == 510 ? 30 : ms);
    if (frame % 25 == 0) program.sleep(1);
    program.submit(0.01);
  });
}

TEST(CpuSide, ShortFramesWithoutACpuTimeAreLikeThoseWithOne) {
  const Analysis all = with_short_frames(0.05, 1), few = with_short_frames(0.05, 41);
  EXPECT_THAT(few.limit.sentence, HasSubstr("works for 150 us of 150 us"));
  ASSERT_EQ(few.hitches.size(), 1);
  EXPECT_THAT(few.hitches[0].detail, HasSubstr("against 50.0 us"));
  const auto other_work = [](const Analysis& base, const Analysis& changed) {
    return lines_with(diff_text(compare({"", {base}}, {"", {changed}}), {}, {}), "other work");
  };
  EXPECT_THAT(other_work(all, few), ElementsAre(testing::ContainsRegex("80.0 us +80.0 us")));

  const Analysis none = with_short_frames(0.05, 1000);
  EXPECT_EQ(none.limit.by, LimitedBy::unknown);
  EXPECT_THAT(other_work(all, none), testing::IsEmpty());
}

TEST(CpuSide, ADamagedFileLeavesTheRestOfTheReport) {
  const CaptureFile file(MadeCapture().add(0, {}).text());
  const std::string header = "start_ns,end_ns,cpu_ns,frame,thread,kind,call,bytes,name\n";
  for (const auto& [text, warning] :
       {std::pair{header + "9,1,,0,7,wait,a,,\n1,2,,0", "2 broken lines"},
        {"other\n", "does not start as"}}) {
    write_file(file.path() + ".calls", text);
    EXPECT_THAT(text_report(analyse(file.path(), {}), {}), HasSubstr(warning));
  }
}

}  // namespace
}  // namespace drawmeter::test
