// Decides which calls of a tight loop of small uploads need not be timed.
#pragma once

#include <cstdint>

namespace drawmeter {

// Such a call takes little longer than two readings of a clock. So once a loop is under way, a
// timed call stands for a run of those after it. They still read the coarse clock, which shows any
// that lasts over one of its ticks. Shorter delays that recur make it time more calls.
class UploadLoop {
 public:
  // A loop goes on only while all of this stays the same.
  struct Place {
    const char* function = nullptr;
    uint64_t state = 0;  // Of the CallBoard.
    uint64_t events = 0;

    bool operator==(const Place&) const = default;
  };

  bool is_at(const Place& place) const { return place == place_; }
  // The call that begins goes untimed if this holds, and the clock has not ticked.
  bool may_skip(const Place& place, uint64_t bytes) const {
    return skipped_ < run_ && bytes <= most_bytes && is_at(place);
  }
  bool has_ticked(uint64_t tick) const { return tick != tick_; }
  void skip() { ++skipped_; }
  uint64_t usual_ns() const { return usual_ns_; }

  // The next call is timed.
  void interrupt() { run_ = 0; }

  // The call that was last skipped has been timed at its end after all. Returns when it will have
  // started.
  uint64_t note_late(uint64_t end_ns);
  void note_timed(const Place& place, uint64_t bytes, uint64_t start_ns, uint64_t end_ns,
                  uint64_t tick);

 private:
  static constexpr uint64_t most_bytes = 4096;

  void begin_loop(const Place& place, uint64_t end_ns);

  Place place_;
  uint64_t run_ = 0;      // How many may be skipped.
  uint64_t skipped_ = 0;  // Since the last timed call.
  uint64_t tick_ = 0;     // At the last timed call.
  uint64_t usual_ns_ = 0;
  uint64_t step_ns_ = 0;
  uint64_t last_end_ns_ = 0;
  uint64_t in_a_row_ = 0;

  // These three are numbers of calls within a loop, from 1.
  uint64_t last_timed_ = 0;
  uint64_t last_long_ = 0;
  uint64_t timed_from_ = 0;
  // These three are states.
  uint64_t timed_from_until_ = 0;
  uint64_t delayed_in_ = 0;
  uint64_t all_timed_until_ = 0;
};

}  // namespace drawmeter
