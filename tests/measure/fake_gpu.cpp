#include "tests/measure/fake_gpu.h"

#include <gtest/gtest.h>

#include <thread>

#include "config/option_string.h"
#include "measure/submission.h"
#include "tests/support/process.h"

namespace drawmeter::test {
namespace {

struct NoQueries final : QueryWriter {
  ActiveQueries begin_work(const Item&) override { return {}; }
  void cut() override {}
};

class FakeSource final : public StampSource {
 public:
  FakeSource(std::vector<uint64_t> stamps, FakeGpu::Gate gate)
      : stamps_(std::move(stamps)), gate_(std::move(gate)) {}

  State poll(std::span<uint64_t> stamps, Driver) override {
    if (gate_ && !*gate_) return State::pending;
    EXPECT_EQ(stamps.size(), stamps_.size());
    std::copy_n(stamps_.begin(), std::min(stamps.size(), stamps_.size()), stamps.begin());
    return State::ready;
  }

 private:
  std::vector<uint64_t> stamps_;
  FakeGpu::Gate gate_;
};

}  // namespace

FakeBuffer::FakeBuffer(const Options& options, Recorder::Setup setup, bool stamped, bool tiler)
    : recorder_(options), tiler_(tiler), in_pass_(setup.in_pass) {
  if (stamped) setup.writer = this;
  recorder_.begin(setup);
}

FakeBuffer& FakeBuffer::event(uint64_t cost, uint32_t shader) {
  recorder_.event(shader ? EventType::draw : EventType::copy, cost,
                  shader ? &ShaderSet::of({shader}) : nullptr);
  steps_.push_back(cost);
  return *this;
}

FakeBuffer& FakeBuffer::begin_pass(bool only_secondaries) {
  recorder_.begin_pass("1x1");
  steps_.push_back(pass_begin_cost);
  in_pass_ = true;
  only_secondaries_ = only_secondaries;
  return *this;
}

FakeBuffer& FakeBuffer::end_pass() {
  recorder_.end_pass();
  steps_.push_back(pass_end_cost);
  in_pass_ = only_secondaries_ = false;
  return *this;
}

FakeBuffer& FakeBuffer::barrier() {
  recorder_.barrier();
  return *this;
}

FakeBuffer& FakeBuffer::push(std::string_view label) {
  recorder_.push_label(label);
  return *this;
}

FakeBuffer& FakeBuffer::pop() {
  recorder_.pop_label();
  return *this;
}

FakeBuffer& FakeBuffer::suspend() {
  recorder_.suspend_pass();
  in_pass_ = false;
  return *this;
}

FakeBuffer& FakeBuffer::resume() {
  recorder_.resume_pass();
  in_pass_ = true;
  return *this;
}

FakeBuffer& FakeBuffer::execute(FakeBuffer& secondary) {
  recorder_.execute(secondary.recording());
  steps_.insert(steps_.end(), secondary.steps_.begin(), secondary.steps_.end());
  return *this;
}

std::shared_ptr<const Recording> FakeBuffer::recording() {
  if (!recording_) recording_ = recorder_.finish();
  return recording_;
}

void FakeBuffer::run(uint64_t& clock, std::vector<uint64_t>& stamps) const {
  for (const uint64_t step : steps_) {
    if (step == stamp_step) {
      stamps.push_back(clock);
    } else {
      clock += step;
    }
  }
}

Stamp FakeBuffer::write_stamp() {
  if (only_secondaries_) return Stamp::none;
  steps_.push_back(stamp_step);
  return tiler_ && in_pass_ ? Stamp::tiled : Stamp::exact;
}

FakeGpu::FakeGpu(const std::string& options, bool tiler, bool fast_paths)
    : tiler_(tiler), fast_paths_(fast_paths) {
  const Result<ParsedOptions> parsed = parse_options("quiet,file=" + folder_ / "a.csv," + options);
  EXPECT_TRUE(parsed) << parsed.error().text();
  session_ = std::make_unique<Session>(Settings{parsed->options, Program::current()});
  EXPECT_TRUE(session_->attach());
  for (int i = 0; i < 2; ++i) {
    drawmeter::QueueInfo info{.api = "vulkan", .tick_ns = 1000, .tiler = tiler};
    if (!fast_paths) info.counters.add({.source = "none", .raws = {perf::Join::sum}});
    queues_.push_back(session_->add_queue(info));
  }
}

FakeBuffer& FakeGpu::make(Recorder::Setup setup, bool stamped) {
  static NoQueries no_queries;
  if (stamped && !fast_paths_) setup.query_writer = &no_queries;
  return *buffers_.emplace_back(
      std::make_unique<FakeBuffer>(session_->options(), setup, stamped, tiler_));
}

void FakeGpu::submit(const std::vector<FakeBuffer*>& chain, size_t queue, const Gate& gate) {
  std::vector<std::shared_ptr<const Recording>> recordings;
  recordings.reserve(chain.size());
  for (FakeBuffer* buffer : chain) recordings.push_back(buffer->recording());
  Submission submission(*session_, *queues_[queue]);
  if (Execution* execution = submission.add(recordings)) {
    std::vector<uint64_t> stamps;
    clock_ += idle_cost;
    if (execution->stamp_before) stamps.push_back(clock_);
    for (const FakeBuffer* buffer : chain) buffer->run(clock_, stamps);
    if (execution->stamp_after) stamps.push_back(clock_);
    execution->source = std::make_unique<FakeSource>(stamps, gate);
  }
  submission.commit();
}

bool FakeGpu::wait_for_rows(uint64_t rows) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (session_->tally().rows < rows && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return session_->tally().rows == rows;
}

Capture FakeGpu::finish() {
  session_->finish();
  return read_capture(session_->options().file);
}

}  // namespace drawmeter::test
