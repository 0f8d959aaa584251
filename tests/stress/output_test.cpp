// An output that fails or stalls, and a program that is killed while it is written.
#include <sys/stat.h>

#include <csignal>
#include <future>
#include <random>
#include <thread>

#include "tests/stress/subject.h"

namespace drawmeter::test {
namespace {

bool has_begun(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && status.st_size > 0;
}

uint64_t whole_rows_in(const std::string& path) {
  // Of a torn frame zstd gives what it can, and fails.
  const std::string text = path.ends_with(".zst")
                               ? run({{require_program("zstd", "zstd"), "-dc", path}}).out
                               : read_file(path);
  return std::count(text.begin(), text.end(), '\n') - 1;
}

TEST_P(Stress, Kills) {
  const uint64_t kills = sized(2, 100);
  std::mt19937 random(1);
  uint64_t most_rows = 0;
  for (uint64_t kill = 0; kill < kills; ++kill) {
    const std::string name = kill % 2 ? "capture.csv.zst" : "capture.csv";
    const std::chrono::microseconds delay(random() % sized(100'000, 300'000));
    SCOPED_TRACE(name + " after " + std::to_string(delay.count()) + " us");
    Subject subject(GetParam(), "file=" + name, {.status = 128 + SIGKILL});
    const std::string path = subject.path(name);
    subject.process().write_input("frames 1000000000\n");
    subject.process().wait_until("its capture began", [&] { return has_begun(path); });
    std::this_thread::sleep_for(delay);
    subject.process().signal(SIGKILL);
    subject.finish();

    const uint64_t rows = reported_rows(path);
    EXPECT_EQ(rows, whole_rows_in(path));
    EXPECT_FALSE(exists(path + ".json") && read_metadata(path).complete);
    most_rows = std::max(most_rows, rows);
  }
  figure(kills, " kills, and `report` found every whole row each time (up to ", most_rows, ")");
}

// In `rt` mode each frame is one row.
void expect_drops_counted(const Subject& subject, const VulkanRun& run) {
  const Summary summary(run);
  EXPECT_GT(summary.rows, 0);
  EXPECT_GT(summary.unmeasured, 0);
  EXPECT_EQ(3 * summary.rows + summary.unmeasured, subject.draws()) << run.err;
}

// The frames run on after the failure has been noticed.
void run_into_failure(Subject& subject, const std::string& complaint) {
  subject.order("frames", sized(300, 10'000));
  subject.process().wait_until(complaint,
                               [&] { return contains(subject.process().err(), complaint); });
  subject.order("frames", sized(300, 10'000));
  subject.order("rounds", 1);
}

TEST_P(Stress, FullDisk) {
  const Scarcity scarcity;
  scarcity->disk_bytes = sized(20'000, 500'000);
  Subject subject(GetParam(), "rt,file=capture.csv", {.scarcity = &scarcity});
  subject.order("frames", 1);
  subject.wait_for_frame(0);
  run_into_failure(subject, "free some space");
  const VulkanRun run = subject.finish();
  expect_drops_counted(subject, run);
  EXPECT_THAT(lines_with(run.err, "free some space"), SizeIs(1));
  const Capture capture = read_capture(run.path("capture.csv"));
  EXPECT_FALSE(capture.metadata->complete);
  EXPECT_EQ(capture.rows.size(), Summary(run).rows);
  EXPECT_THAT(names_in(run.folder->path()), Each(Not(EndsWith(".tmp"))));
  figure(capture.events(), " draws in whole rows, the other ", Summary(run).unmeasured, " counted");
}

// The reading end of a named pipe.
class Pipe {
 public:
  Pipe() {
    mkfifo(path().c_str(), 0600);
    end_ = open(path().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  }
  ~Pipe() { leave(); }

  std::string path() const { return folder_ / "rows"; }
  void leave() { close(std::exchange(end_, -1)); }

  // Takes what is there, and returns whether a writer is left.
  bool read_some() {
    char bytes[65536];
    ssize_t size = 0;
    while ((size = read(end_, bytes, sizeof bytes)) > 0) text.append(bytes, size);
    return size < 0;
  }

  std::string text;

 private:
  TempFolder folder_;
  int end_;
};

TEST_P(Stress, ClosedPipe) {
  Pipe pipe;
  Subject subject(GetParam(), "rt,file=" + pipe.path());
  subject.order("frames", 1);
  subject.process().wait_until("a row came", [&] {
    pipe.read_some();
    return split(pipe.text, '\n').size() == 2;
  });
  pipe.leave();
  run_into_failure(subject, "keep its reader running");
  const VulkanRun run = subject.finish();
  expect_drops_counted(subject, run);
  figure("no signal; 3 draws read, the other ", Summary(run).unmeasured, " counted");
}

TEST_P(Stress, StalledReader) {
  const uint64_t frames = sized(1500, 100'000);
  // A reader that never goes on costs the program's end 2 s.
  for (const bool goes_on : at_full_size() ? std::vector{true, false} : std::vector{true}) {
    Pipe pipe;
    Subject subject(GetParam(), "rt,buffer_size=500,file=" + pipe.path());
    subject.order("frames", frames);
    auto reader = std::async(goes_on ? std::launch::async : std::launch::deferred, [&] {
      while (pipe.read_some() || !subject.process().has_ended()) usleep(1000);
    });
    const VulkanRun run = subject.finish();
    reader.get();
    expect_drops_counted(subject, run);
    const uint64_t read = parse_capture(pipe.text).events();
    EXPECT_EQ(read, 3 * Summary(run).rows);
    EXPECT_THAT(run.err, HasSubstr("raise buffer_size"));
    if (goes_on) continue;
    figure(frames, " frames ran; ", read, " draws in the pipe, the other ", Summary(run).unmeasured,
           " counted");
  }
}

}  // namespace
}  // namespace drawmeter::test
