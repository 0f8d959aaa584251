#include "measure/model/waits.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace drawmeter {
namespace {

using Entry = IssueLog::Entry;
using Kind = Entry::Kind;
using Odds = Wait::Odds;

constexpr uint64_t millisecond_ns = 1'000'000;

// All its times are ticks after the first stamp.
class WaitFinder {
 public:
  WaitFinder(const IssueLog& log, std::span<const uint64_t> stamps, uint32_t valid_bits,
             double tick_ns)
      : log_(log),
        stamps_(stamps),
        spare_bits_(64 - std::clamp(valid_bits, 2U, 64U)),
        tick_ns_(tick_ns) {}

  std::vector<Wait> find() && {
    if (!clocks_agree()) {
      guess_from_lengths();
    } else if (log_.on_cpu) {
      follow_pauses();
    } else {
      follow_pieces();
    }
    return std::move(waits_);
  }

 private:
  int64_t ticks_in(int64_t ns) const { return std::llround(static_cast<double>(ns) / tick_ns_); }

  int64_t at_stamp(uint64_t raw) const {
    return static_cast<int64_t>((raw - stamps_.front()) << spare_bits_) >> spare_bits_;
  }

  int64_t since_reading(uint64_t cpu_ns) const {
    return ticks_in(static_cast<int64_t>(cpu_ns - log_.clocks->cpu_ns));
  }

  int64_t at_cpu(uint64_t cpu_ns) const {
    return at_stamp(log_.clocks->ticks) + since_reading(cpu_ns);
  }

  // The clocks drift apart, by less than a thousandth.
  int64_t earliest_at_cpu(uint64_t cpu_ns) const {
    return at_cpu(cpu_ns) - std::abs(since_reading(cpu_ns)) / 1000;
  }

  // No stamp is taken before it was issued.
  bool clocks_agree() const {
    return log_.clocks && earliest_at_cpu(log_.opened_ns) <= ticks_in(millisecond_ns);
  }

  void add(int64_t start, int64_t end, Odds odds) {
    start = std::max(start, waits_.empty() ? 0 : waits_.back().end);
    if (start < end) waits_.push_back({start, end, odds});
  }

  // A stamp that was taken before its piece was closed shows that the driver flushed by itself.
  // Until the piece was closed, the GPU may then have run out of work at any point.
  void follow_pieces() {
    const int64_t closed = earliest_at_cpu(log_.closed_ns);
    int64_t piece_start = 0;
    const auto end_piece = [&](const Entry& end) {
      add(piece_start, std::min(earliest_at_cpu(end.cpu_ns), at_stamp(end.value)), Odds::possible);
      piece_start = at_stamp(end.value);
    };
    // If a call did not flush, what lies between its stamps is its own work on the GPU.
    const auto has_flushed = [&](const Entry& before, const Entry& after) {
      const int64_t start = at_stamp(before.value), length = at_stamp(after.value) - start;
      return start <= earliest_at_cpu(after.cpu_ns) ||
             (start <= closed && length >= ticks_in(notable_wait_ns));
    };
    const Entry* last = nullptr;
    for (const Entry& entry : log_.entries) {
      if (last && last->kind == Kind::before_call && has_flushed(*last, entry)) {
        end_piece(*last);
        add(at_stamp(last->value), at_stamp(entry.value), Odds::certain);
      }
      if (entry.kind == Kind::sent) end_piece(entry);
      last = &entry;
    }
    add(piece_start, closed, Odds::possible);
    if (log_.sent_ns == 0) return;
    add(piece_start, earliest_at_cpu(log_.sent_ns),
        piece_start < closed ? Odds::possible : Odds::slight);
  }

  // Once the renderer has caught up with the last flush, nothing runs during a pause.
  void follow_pauses() {
    int64_t caught_up = 0;
    Odds odds = Odds::certain;
    for (const Entry& entry : log_.entries) {
      if (entry.kind == Kind::pause) {
        add(std::max(at_cpu(entry.cpu_ns), caught_up), at_cpu(entry.value), odds);
      } else if (entry.kind == Kind::caught_up) {
        caught_up = at_stamp(entry.value);
        odds = Odds::certain;
      } else {
        odds = Odds::possible;
      }
    }
  }

  // With no common clock, all that shows is a step about as long as the CPU took over the batch.
  void guess_from_lengths() {
    const uint64_t issue_ns = log_.closed_ns - log_.opened_ns;
    if (issue_ns < millisecond_ns) return;
    const int64_t issue = ticks_in(static_cast<int64_t>(issue_ns));
    for (size_t i = 1; i < stamps_.size(); ++i) {
      const int64_t start = at_stamp(stamps_[i - 1]), end = at_stamp(stamps_[i]);
      if (end - start >= issue / 2 && end - start <= issue * 2) add(start, end, Odds::possible);
    }
  }

  const IssueLog& log_;
  const std::span<const uint64_t> stamps_;
  const uint32_t spare_bits_;
  const double tick_ns_;
  std::vector<Wait> waits_;
};

}  // namespace

std::vector<Wait> find_waits(const IssueLog& log, std::span<const uint64_t> stamps,
                             uint32_t valid_bits, double tick_ns) {
  if (stamps.empty() || !log.may_hold_waits()) return {};
  return WaitFinder(log, stamps, valid_bits, tick_ns).find();
}

}  // namespace drawmeter
