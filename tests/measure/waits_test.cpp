// Rows are cleared of the GPU's waits for the CPU. Times are in microseconds, which are ticks.
#include "measure/model/waits.h"

#include <gmock/gmock.h>

#include "measure/record/recorder.h"
#include "measure/rows/row_builder.h"

namespace drawmeter::test {
namespace {

using namespace testing;
using Kind = IssueLog::Entry::Kind;

// Start, end and flags.
using Span = std::tuple<uint64_t, uint64_t, Flags>;

// The clocks differ, and the GPU's wraps 500 ticks after the batch is opened.
constexpr uint32_t clock_bits = 24;
constexpr uint64_t origin = (1 << clock_bits) - 500;
uint64_t gpu(uint64_t us) { return (origin + us) % (1 << clock_bits); }
uint64_t cpu(uint64_t us) { return (7'000'000 + us) * 1000; }

IssueLog closed_at(uint64_t us, std::vector<IssueLog::Entry> entries = {}) {
  return {.opened_ns = cpu(0),
          .closed_ns = cpu(us),
          .clocks = ClockPair{gpu(us), cpu(us)},
          .entries = std::move(entries)};
}

// Of a batch with a draw between each two stamps.
std::vector<Span> spans_of(const IssueLog& log, const std::vector<uint64_t>& stamps_us) {
  struct Ends final : StampWriter, Sink {
    Stamp write_stamp() override { return Stamp::exact; }
    void add(const drawmeter::Row& row) override {
      EXPECT_EQ(row.busy, row.end - row.start);
      spans.emplace_back((row.start - origin) % (1 << clock_bits),
                         (row.end - origin) % (1 << clock_bits), row.flags);
    }
    std::vector<Span> spans;
  } ends;
  Recorder recorder{Options()};
  recorder.begin({.writer = &ends});
  for (size_t i = 1; i < stamps_us.size(); ++i) recorder.event(EventType::draw, 3, nullptr);
  Execution execution{.recordings = {recorder.finish()}};
  for (const uint64_t us : stamps_us) execution.stamps.push_back(gpu(us));
  execution.waits = find_waits(log, execution.stamps, clock_bits, 1000);
  RowBuilder({Mode::draw, 0, clock_bits, 1000}, ends).add(execution);
  return ends.spans;
}

TEST(Waits, ABatchThatBeganAfterItWasClosedHasNone) {
  EXPECT_THAT(spans_of(closed_at(9000), {9010, 20000}), ElementsAre(Span(9010, 20000, 0)));
}

TEST(Waits, OfABatchThatBeganEarlierOnlyLongRowsBeforeItsCloseAreFlagged) {
  EXPECT_THAT(spans_of(closed_at(9000), {100, 110, 9020, 15000}),
              ElementsAre(Span(100, 110, 0), Span(110, 9020, flag::stalled), Span(9020, 15000, 0)));
}

TEST(Waits, TheGapAtACallThatFlushedIsIdle) {
  const IssueLog log = closed_at(
      9000, {{Kind::before_call, cpu(50), gpu(3000)}, {Kind::after_call, cpu(8990), gpu(9020)}});
  EXPECT_THAT(spans_of(log, {100, 9020, 9030}),
              ElementsAre(Span(100, 3000, 0), Span(9020, 9030, 0)));
  EXPECT_THAT(spans_of(log, {100, 9030}), ElementsAre(Span(6120, 9030, 0)));
}

TEST(Waits, TheWorkOfACallThatDidNotFlushStaysInTheRow) {
  const IssueLog log = closed_at(
      900, {{Kind::before_call, cpu(50), gpu(1000)}, {Kind::after_call, cpu(800), gpu(5000)}});
  EXPECT_THAT(spans_of(log, {950, 5000}), ElementsAre(Span(950, 5000, 0)));
}

TEST(Waits, ARowIsFlaggedIfMuchOfItPassedBeforeTheDriversThreadWasDone) {
  IssueLog log = closed_at(200);
  log.sent_ns = cpu(2000);
  EXPECT_THAT(spans_of(log, {300, 1800, 9000}),
              ElementsAre(Span(300, 1800, flag::stalled), Span(1800, 9000, 0)));
}

TEST(Waits, APauseIsIdleOnlyOnceTheRendererHasCaughtUp) {
  IssueLog log =
      closed_at(9000, {{Kind::caught_up, cpu(20), gpu(3000)}, {Kind::pause, cpu(30), cpu(8000)}});
  log.on_cpu = true;
  EXPECT_THAT(spans_of(log, {10, 9500}), ElementsAre(Span(5010, 9500, 0)));
  log.entries[0] = {Kind::unseen_flush};
  EXPECT_THAT(spans_of(log, {10, 9500}), ElementsAre(Span(10, 9500, flag::stalled)));
}

TEST(Waits, ClocksThatDisagreeAreNotBelieved) {
  IssueLog log = closed_at(9000);
  log.clocks->ticks = gpu(900'000);
  EXPECT_THAT(spans_of(log, {100, 1100, 9020}),
              ElementsAre(Span(100, 1100, 0), Span(1100, 9020, flag::stalled)));
}

}  // namespace
}  // namespace drawmeter::test
