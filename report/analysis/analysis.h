// All that one pass over a capture learns.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "report/analysis/frames.h"
#include "report/analysis/groups.h"
#include "report/read/reader.h"

namespace drawmeter::report {

struct Request {
  std::vector<Dimension> dimensions;
  FrameRange frames;
  // Whether "Frame 1 > sky" and "Frame 2 > sky" are two label groups. They are always one pass.
  bool exact_labels = false;
  Sink observer;  // Also gets the selected rows.
};

// In CLOCK_MONOTONIC.
struct TimeSpan {
  double start_ns = 0;
  double end_ns = 0;
};

struct Analysis {
  std::string file;
  std::optional<Sidecar> sidecar;
  std::vector<Counter> counters;
  bool from_mesa = false;
  uint64_t skipped_lines = 0;
  std::vector<std::string> warnings;  // About the file.

  Totals total;
  uint64_t rows_in_passes = 0;
  uint64_t rows_of_many_events = 0;  // Without those that are flagged `merged`.
  std::array<uint64_t, flag_specs.size()> flagged_rows{};
  uint64_t frame_step = 1;  // The program's frames in each of `frames`.
  std::vector<Frame> frames;
  std::optional<TimeSpan> when;  // The frames ran, if the .json gives the CPU's clock.
  FrameStats stats;
  std::array<std::vector<Group>, dimension_names.size()> groups;

  // Costliest in total first; empty unless the dimension was asked for.
  const std::vector<Group>& by(Dimension dimension) const {
    return groups[static_cast<size_t>(dimension)];
  }

  // The same, costliest in a typical frame first.
  std::vector<const Group*> by_typical_cost(Dimension dimension) const;

  // What to divide a group's sum of counts by to get a typical frame's.
  double typical_frames_in(const Group& group) const {
    return group.frame_events > 0 ? group.total.events / group.frame_events : frames.size();
  }
};

Analysis analyse(Reader& reader, const Request& request);

}  // namespace drawmeter::report
