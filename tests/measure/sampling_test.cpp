#include "measure/rows/sampling.h"

#include <gmock/gmock.h>

#include "tests/support/property.h"

namespace drawmeter::test {
namespace {

// Its raw values are some work, and the time.
class TwoRaws {
 public:
  void add(uint64_t end, uint64_t work, std::optional<uint32_t> context = {}, bool lost = false) {
    const uint64_t raws[] = {work, end - now_};
    history_.add({std::exchange(now_, end), end, raws, context, lost}, 0);
  }

  struct Share {
    Flags flags;
    perf::Value raws[2];
    uint64_t work() const { return raws[0].as_integer(); }
    uint64_t time() const { return raws[1].as_integer(); }
  };

  std::vector<Share> share(const std::vector<TickSpan>& rows) {
    for (const TickSpan row : rows) history_.claim(row);
    std::vector<Share> shares(rows.size());
    for (size_t i = 0; i < rows.size(); ++i)
      shares[i].flags = history_.take(rows[i], shares[i].raws);
    return shares;
  }

 private:
  SampleHistory history_{{false, true}};
  uint64_t now_ = 100;
};

TEST(Shares, IdleTimeTakesClocksButNoWork) {
  TwoRaws samples;
  samples.add(200, 900);
  const auto shares = samples.share({{110, 120}, {150, 170}});
  EXPECT_EQ(shares[0].work(), 300);
  EXPECT_EQ(shares[1].work(), 600);
  EXPECT_EQ(shares[1].time(), 20);
  EXPECT_EQ(shares[1].flags, flag::sampled);
}

TEST(Shares, AContextThatCutsInIsLeftOut) {
  TwoRaws samples;
  samples.add(200, 1, 7);
  samples.add(300, 50, 8);
  samples.add(400, 2, 7);
  const auto shares = samples.share({{150, 400}});
  EXPECT_EQ(shares[0].work(), 3);
  EXPECT_EQ(shares[0].time(), 150);
}

TEST(Shares, ARowThatLacksSomeSamplesHasNoValues) {
  TwoRaws samples;
  samples.add(200, 5);
  samples.add(300, 0, {}, true);
  samples.add(400, 5);
  for (const auto& share : samples.share({{90, 110}, {190, 210}, {390, 410}})) {
    EXPECT_EQ(share.flags, flag::disjoint);
    EXPECT_FALSE(share.raws[0]);
  }
}

TEST(Shares, WorkIsConservedWhateverTheRowsAndQueues) {
  check_property([] {
    TwoRaws samples;
    std::vector<TickSpan> rows;
    uint64_t work = 0;
    for (uint64_t start = 100; start < 1000; start += 100) {
      const auto amount = *rc::gen::inRange<uint64_t>(0, uint64_t{1} << 50);
      samples.add(start + 100, amount);
      work += amount;
      for (int row = *rc::gen::inRange(1, 5); row > 0; --row) {
        const uint64_t from = start + *rc::gen::inRange(0, 100);
        rows.push_back({from, std::min<uint64_t>(from + *rc::gen::inRange(1, 300), 1000)});
      }
    }
    for (const auto& share : samples.share(rows)) work -= share.work();
    RC_ASSERT(work == 0U);
  });
}

TEST(Shares, AStampIsFoundAfterItsClockHasStartedAnew) {
  // The queries' clock reads 0 at the sampler's 0, 1000 and 3000.
  SampleHistory history({});
  history.add({.start = 10, .end = 900}, 0);
  history.add({.start = 900, .end = 1010, .lost = true, .ahead = 1000}, 0);
  history.add({.start = 1010, .end = 2900, .ahead = 1000}, 0);
  history.add({.start = 2900, .end = 3010, .lost = true, .ahead = 3000}, 0);
  const StampPlacer placer({.tick_ns = 1, .valid_bits = 48}, 48, 1);
  EXPECT_EQ(history.place(placer, 50, 40), 50);
  EXPECT_EQ(history.place(placer, 50, 900), 1050);
  EXPECT_EQ(history.place(placer, 50, 2900), 3050);
  // It is nearer to 1500, but the clock had been reset before it got that far.
  EXPECT_EQ(history.place(placer, 1500, 1010), 2500);
}

class SilentSampler final : public perf::Sampler {
 public:
  const perf::Layout& layout() const override { return layout_; }
  perf::SampleClock clock() const override { return {}; }
  std::chrono::nanoseconds period() const override { return {}; }
  Result<void> read(const Sink&) override { return {}; }

 private:
  const perf::Layout layout_{"silent", {perf::Join::sum}};
};

TEST(SampledRows, CountAgainstBufferSizeWhileTheyWait) {
  struct : Sink {
    void add(const drawmeter::Row&) override { ++rows; }
    int rows = 0;
  } sink;
  const auto sampling = std::make_shared<Sampling>(std::make_unique<SilentSampler>());
  drawmeter::QueueInfo info;
  info.counters.add(sampling->layout());
  Tally tally;
  RowBudget budget(3);
  const Queue queue(info, sampling, tally, budget);
  RowMerger merger({}, sink);
  SampledRows waiting(queue, merger, budget);
  const GpuClock clock(64, 1);
  waiting.expect({}, clock);
  for (int row = 0; row < 3; ++row) waiting.add({.raws = {perf::Value()}});
  EXPECT_FALSE(budget.take(1));
  sampling->advance(os::now_ns() + 1'000'000'000);
  EXPECT_EQ(sink.rows, 3);
  EXPECT_TRUE(budget.take(3));
}

TEST(StampPlacer, FindsTicksAndNanosecondsAtAnyUptime) {
  constexpr uint64_t hz = 19'200'000, mask = (uint64_t{1} << 36) - 1;
  const perf::SampleClock clock{1e9 / hz, 36};
  const StampPlacer vulkan(clock, 36, 52.083332), gl(clock, 36, 1);
  const auto scaled = [](uint64_t ticks) { return ticks * 625 / 12; };
  check_property([&] {
    const uint64_t near = (*rc::gen::resize(100, rc::gen::inRange<uint64_t>(1, 50)) << 32) +
                          *rc::gen::element<uint64_t>(0, 1 << 20, 1 << 31, -1000);
    const uint64_t ticks = near + *rc::gen::resize(100, rc::gen::inRange(-2'000'000, 2'000'000));
    const uint64_t counter = ticks & mask;
    RC_ASSERT(vulkan.place(counter, near) == ticks);
    RC_ASSERT(gl.place(scaled(counter) & mask, near) == ticks);
    const uint64_t by_halves = (scaled(counter >> 32) << 32) + scaled(counter & 0xffffffff);
    RC_ASSERT(gl.place(by_halves & mask, near) == ticks);
  });
}

}  // namespace
}  // namespace drawmeter::test
