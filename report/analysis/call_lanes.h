// Lays a thread's calls out in lanes, in none of which two overlap. Perfetto and HTML show the
// same.
#pragma once

#include <algorithm>
#include <map>

#include "report/read/calls.h"

namespace drawmeter::report {

class CallLanes {
 public:
  static constexpr size_t frame_lane = 0, call_lane = 1, first_other_lane = 2;

  // Recordings hold calls and cross each other, and a summed line has no true place.
  size_t place(const Call& call) {
    if (call.kind == CallKind::frame) return frame_lane;
    double& last_end_ns = call_ends_[call.thread];
    if (call.kind != CallKind::record && !call.is_summed() && last_end_ns <= call.start_ns) {
      last_end_ns = call.end_ns;
      return call_lane;
    }
    std::vector<double>& ends = ends_[call.thread];
    const size_t lane =
        std::ranges::find_if(ends, [&](double end) { return end <= call.start_ns; }) - ends.begin();
    ends.resize(std::max(ends.size(), lane + 1));
    ends[lane] = call.end_ns;
    return first_other_lane + lane;
  }

 private:
  // By thread:
  std::map<uint64_t, double> call_ends_;
  std::map<uint64_t, std::vector<double>> ends_;
};

inline std::string slice_name(const Call& call) {
  if (call.kind == CallKind::frame) return "frame " + std::to_string(call.frame);
  const std::string name = call.kind == CallKind::record ? "recording" : call.function;
  return call.is_summed() ? name + " (" + call.name + ", summed)" : name;
}

}  // namespace drawmeter::report
