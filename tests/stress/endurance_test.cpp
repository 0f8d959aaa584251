// Long runs, and programs and users that overdo it.
#include <atomic>
#include <csignal>
#include <thread>

#include "tests/stress/subject.h"

namespace drawmeter::test {
namespace {

void expect_every_draw(const Subject& subject, const VulkanRun& run) {
  const Metadata metadata = read_metadata(run.path("capture.csv"));
  EXPECT_TRUE(metadata.complete);
  EXPECT_THAT(metadata.unmeasured, IsEmpty());
  const Outcome draws =
      test::run({{"grep", "-cE", ",(draw|DrawArrays),", run.path("capture.csv")}});
  EXPECT_EQ(std::stoull(draws.out), subject.draws());
}

struct Footprint {
  Footprint(Subject& subject, const Scarcity& scarcity) {
    const std::string process = "/proc/" + std::to_string(subject.process().pid());
    // The least of several looks, since one may catch the collector writing the .json file.
    for (int look = 0; look < 5; ++look) {
      std::this_thread::sleep_for(std::chrono::milliseconds(look * 5));
      heap_bytes = std::min<int64_t>(heap_bytes, scarcity->heap_bytes);
      heap_blocks = std::min<int64_t>(heap_blocks, scarcity->heap_blocks);
      descriptors = std::min(descriptors, names_in(process + "/fd").size());
    }
    resident_kb = std::stoll(lines_with(read_file(process + "/status"), "VmRSS:").at(0).substr(6));
  }

  int64_t heap_bytes = INT64_MAX;
  int64_t heap_blocks = INT64_MAX;
  size_t descriptors = SIZE_MAX;
  int64_t resident_kb = 0;
};

TEST_P(Stress, LongRun) {
  if (is_sanitized()) skip("the heap is not followed under a sanitizer");
  // By the first, the writer remembers as many frames as it ever will.
  const uint64_t early_frames = sized(4200, 10'000), late_frames = sized(5000, 100'000);
  const Scarcity scarcity;
  Subject subject(GetParam(), "file=capture.csv,control=fifo,start=0", {.scarcity = &scarcity});
  const auto footprint_at = [&](uint64_t frames) {
    subject.order("frames", frames - subject.draws() / 3);
    subject.wait_for_frame(frames - 1);
    return Footprint(subject, scarcity);
  };
  const Footprint early = footprint_at(early_frames), late = footprint_at(late_frames);
  expect_every_draw(subject, subject.finish());

  ASSERT_GT(early.heap_blocks, 0);
  EXPECT_LE(late.heap_blocks, early.heap_blocks + 16);
  // A buffer of lines, or a ring, may have doubled when the collector was held up.
  EXPECT_LE(late.heap_bytes, early.heap_bytes + 256 * 1024);
  EXPECT_EQ(late.descriptors, early.descriptors);
  figure("from ", early_frames, " to ", late_frames, " frames: our heap ", early.heap_bytes / 1000,
         " to ", late.heap_bytes / 1000, " kB in ", early.heap_blocks, " to ", late.heap_blocks,
         " blocks, the process ", early.resident_kb, " to ", late.resident_kb, " KiB, descriptors ",
         early.descriptors, " to ", late.descriptors);
}

TEST_P(Stress, Rounds) {
  const uint64_t rounds = sized(4, 500);
  const Scarcity scarcity;
  Subject subject(GetParam(), "file=capture.csv", {.scarcity = &scarcity});
  const auto footprint_after = [&](uint64_t more) {
    subject.order("rounds", more);
    subject.wait_for_frame(subject.draws() / 3 - 1);
    return Footprint(subject, scarcity);
  };
  const Footprint early = footprint_after(2), late = footprint_after(rounds - 2);
  const VulkanRun run = subject.finish();
  expect_every_draw(subject, run);
  EXPECT_THAT(read_capture(run.path("capture.csv")).metadata->queues, SizeIs(rounds));
  EXPECT_EQ(late.descriptors, early.descriptors);
  // What stays is the queue's entry in the .json file.
  const uint64_t growth = std::max<int64_t>(0, late.heap_bytes - early.heap_bytes);
  EXPECT_LT(growth, 2048 * rounds + 16'384);
  const uint64_t kept = growth / (rounds - 2);
  figure(rounds, " rounds, each with its rows; ",
         is_sanitized() ? "no sanitizer's report" : std::to_string(kept) + " bytes kept of each");
}

TEST_P(Stress, Labels) {
  constexpr uint64_t longest = 1024, deepest = 64, megabyte = 1 << 20;
  const uint64_t unclosed = sized(1000, 100'000);
  Subject subject(GetParam(), "file=capture.csv");
  subject.order("labels", 2, megabyte);
  subject.order("labels", unclosed, 2000);
  subject.order("frames", 1);
  const VulkanRun run = subject.finish();
  const Capture capture = read_capture(run.path("capture.csv"));

  std::string label = "../../escape";
  label.resize(longest, 'x');
  ASSERT_EQ(capture.events(), subject.draws());
  for (const Row& row : capture.event_rows()) {
    std::string path = label;
    for (uint64_t depth = row.frame == 0 ? 2 : deepest; depth > 1; --depth) path += " > " + label;
    EXPECT_TRUE(row.label == path) << "frame " << row.frame << ": " << row.label.size() << " bytes";
  }
  EXPECT_EQ(reported_rows(run.path("capture.csv")), capture.rows.size());
  figure("labels of 1 MB cut at ", longest, " bytes; of ", unclosed, " unclosed, ", deepest,
         " kept");
}

// Writes commands and junk as fast as they are read.
class Flood {
 public:
  explicit Flood(const std::string& path)
      : fifo_(open(path.c_str(), O_WRONLY | O_CLOEXEC)), writer_([this] { write_on(); }) {}
  ~Flood() { stop(); }

  // Returns how many bytes it wrote.
  uint64_t stop() {
    if (!stopping_.exchange(true)) {
      writer_.join();
      close(fifo_);
    }
    return bytes_;
  }

 private:
  void write_on() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    std::string lines = "junk\n0\n" + std::string(300, '9') + "\n";
    while (lines.size() < 4000) lines += "-1\n3\n";
    while (!stopping_ && write(fifo_, lines.data(), lines.size()) > 0) bytes_ += lines.size();
  }

  const int fifo_;
  std::atomic<bool> stopping_{false};
  uint64_t bytes_ = 0;
  std::thread writer_;
};

TEST_P(Stress, FifoFlood) {
  const uint64_t frames = sized(30, 10'000);
  Subject subject(GetParam(), "file=capture.csv,control=fifo");
  subject.order("frames", 1);
  Flood flood(subject.path("fifo"));
  subject.process().wait_until("the flood arrived",
                               [&] { return contains(subject.process().err(), "junk"); });
  subject.order("frames", frames);
  const uint64_t bytes = flood.stop();
  const VulkanRun run = subject.finish();

  const Capture capture = read_capture(run.path("capture.csv"));
  const size_t complaints = lines_with(run.err, "control FIFO").size();
  EXPECT_LE(complaints, 10);
  EXPECT_GE(capture.frames().size(), 3);
  EXPECT_EQ(capture.events(), 3 * capture.frames().size());
  EXPECT_EQ(capture.unmeasured_events(), 0);
  figure(bytes / 1'000'000, " MB written in ", frames, " frames; ", capture.frames().size(),
         " captured, all whole; ", complaints, " messages");
}

TEST_P(Stress, ExitFromAnotherThread) {
  for (const std::string order : {"exit_drawing", "exit_aside"}) {
    Subject subject(GetParam(), "file=capture.csv",
                    {.environment = {{"MOCK_VULKAN_LATENCY_US", "50000"}}});
    subject.order("frames", 1);
    subject.order(order);
    const Capture capture = read_capture(subject.finish().path("capture.csv"));
    EXPECT_TRUE(capture.metadata->complete);
    // A context that is current on another thread is out of reach.
    const uint64_t lost = GetParam().is_gl && order == "exit_aside" ? 3 : 0;
    EXPECT_EQ(capture.events(), subject.draws() - lost) << order;
    EXPECT_EQ(capture.unmeasured_events(), lost) << order;
  }
}

}  // namespace
}  // namespace drawmeter::test
