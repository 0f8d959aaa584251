// Decides at the ends of which frames the threads' CPU time is read.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

namespace drawmeter {

// Each reading is a system call, which very short frames would feel. So where nearly all frames are
// short, few are read; and some of those in pairs, since a frame's CPU time is certain only with a
// reading at both its ends.
class ReadingPace {
 public:
  static constexpr uint64_t short_ns = 200'000;
  // The least that `report` calls late is 15 ms, and a reading may be older by a tenth of that.
  static constexpr uint64_t longest_pause_ns = 1'400'000;

  bool is_due(uint64_t frame_ns, uint64_t since_reading_ns) {
    const bool is_short = frame_ns < short_ns;
    lead_ = std::clamp(lead_ + (is_short ? 1 : -16), 0, 2 * clear_lead);
    if (!is_short || lead_ < clear_lead) return since_reading_ns >= short_ns;
    if (since_reading_ns < longest_pause_ns) return std::exchange(begins_pair_, false);
    begins_pair_ = ++pauses_ % 4 == 0;
    return true;
  }

 private:
  static constexpr int clear_lead = 64;

  int lead_ = 0;  // Of the short frames over the long ones, which count for many.
  uint64_t pauses_ = 0;
  bool begins_pair_ = false;
};

}  // namespace drawmeter
