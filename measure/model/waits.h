// Where, between an execution's stamps, the GPU waited for the CPU. That happens in GL, whose
// driver may send a batch to the GPU in pieces.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "measure/model/clock.h"

namespace drawmeter {

// A row that may hold a shorter wait than this is not flagged.
inline constexpr uint64_t notable_wait_ns = 100'000;

struct Wait {
  enum class Odds : uint8_t {
    certain,
    possible,  // The GPU may as well have been at work.
    slight,    // The same, and nothing shows that the driver flushed by itself.
  };

  int64_t start;  // Ticks after the execution's first stamp.
  int64_t end;
  Odds odds;
};

// What the CPU did while it issued a batch, in order.
struct IssueLog {
  struct Entry {
    enum class Kind : uint8_t {
      // For a GPU that starts on whatever the driver sends it:
      sent,         // The stamp was the last of a piece, and we saw the flush.
      before_call,  // The stamp stands before a call in which the driver may flush,
      after_call,   // and this one before the next event.
      // For a software renderer, which works only in an event's call or after a flush:
      caught_up,     // All work before the stamp has been flushed.
      unseen_flush,  // Work may have been flushed with no stamp after it.
      pause,         // The program gave no work from `cpu_ns` until `value`.
    };

    Kind kind;
    uint64_t cpu_ns = 0;
    uint64_t value = 0;  // The raw stamp, if the kind has one.

    bool has_stamp() const { return kind != Kind::pause && kind != Kind::unseen_flush; }
  };

  uint64_t opened_ns = 0;
  uint64_t closed_ns = 0;
  uint64_t sent_ns = 0;  // When the driver's own thread had sent it all, if that was found out.
  bool on_cpu = false;
  std::optional<ClockPair> clocks;  // With the GPU's raw ticks.
  std::vector<Entry> entries;

  bool may_hold_waits() const { return sent_ns != 0 || closed_ns - opened_ns >= notable_wait_ns; }
};

// They are in order and do not overlap.
std::vector<Wait> find_waits(const IssueLog& log, std::span<const uint64_t> stamps,
                             uint32_t valid_bits, double tick_ns);

}  // namespace drawmeter
