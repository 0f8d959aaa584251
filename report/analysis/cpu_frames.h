// What each thread did in each frame, from the .calls file.
#pragma once

#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "report/read/calls.h"
#include "report/read/reader.h"

namespace drawmeter::report {

struct ThreadTime {
  uint64_t thread = 0;
  float cpu_ns = NAN;
  std::array<float, call_kind_names.size()> by_kind{};  // Without `first_use_ns`.
  float first_use_ns = 0;
  float ready_ns = 0;  // It could have run, but had no core.
  // Of the time in calls, which recordings are not:
  float off_cpu_ns = 0;
  float waiting_ns = 0;  // That, and spinning in a call that only waits.
  // The call that waited longest.
  float blocker_ns = 0;
  CallKind blocker_kind = CallKind::wait;
  const std::string* blocker = nullptr;

  float in(CallKind kind) const { return by_kind[static_cast<size_t>(kind)]; }
  double in_calls_ns() const;
};

struct CpuFrame : TimeSpan {
  uint64_t number = 0;
  std::vector<ThreadTime> threads;  // The first ended the frame.
  double first_submit_ns = INFINITY;
  uint32_t first_uses = 0;
  bool is_sampled = true;  // If not, it was kept for being odd, and counts in no typical figure.
  std::string first_used;  // The first one's hashes.

  const ThreadTime& main() const { return threads.front(); }
  // Most very short frames lack it.
  bool has_cpu_time() const { return !std::isnan(main().cpu_ns); }
  const ThreadTime* find(uint64_t thread) const;
  // A thread's time outside the calls that are timed. NaN if its CPU time was not read.
  double working_ns(const ThreadTime& time) const;
  double without_core_ns(const ThreadTime& time) const;
  double asleep_ns(const ThreadTime& time) const;
};

// Finds what can speak for a frame that has no CPU time.
class StandIns {
 public:
  void offer(const CpuFrame& frame);
  // The frame itself, or else the one nearest in length; null if that is off by a factor of 2.
  const CpuFrame* of(const CpuFrame& frame) const;

 private:
  std::map<double, const CpuFrame*> by_length_;
};

struct CpuSide {
  std::vector<CpuFrame> frames;   // By number. Empty if there is no .calls file.
  std::vector<Call> long_calls;   // By their ends.
  std::vector<Call> calls_asked;  // Those that touch the spans that were asked for.
  size_t sample_size = SIZE_MAX;  // About so many frames of each phase are sampled.
  std::vector<std::string> warnings;
  std::shared_ptr<std::set<std::string>> functions;

  const CpuFrame* find(uint64_t number) const;
  const CpuFrame* find_sampled(uint64_t number) const;
};

// Of a long capture, only the frames that are either of these are kept.
struct CpuInterest {
  bool is_sampled = true;
  bool may_be_late = true;
};
using CpuFilter = std::function<CpuInterest(const CpuFrame&)>;

CpuSide read_cpu_side(const std::string& capture_path, const std::optional<Sidecar>& sidecar,
                      FrameRange frames, std::span<const TimeSpan> spans,
                      const CaptureText* text = nullptr, const CpuFilter& filter = {});

// As in "thread 'render'", or by its number if it has no name of its own.
std::string thread_title(const std::optional<Sidecar>& sidecar, uint64_t thread);

}  // namespace drawmeter::report
