// All that is learned from reading a capture.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "report/analysis/groups.h"
#include "report/analysis/phases.h"

namespace drawmeter::report {

// Costliest first: in total, or in a typical frame.
enum class Order : uint8_t { total, frame };

struct Request {
  std::vector<Dimension> dimensions;
  FrameRange frames;
  // Whether "Frame 1 > sky" and "Frame 2 > sky" are two label groups. They are always one pass.
  bool exact_labels = false;
  std::function<void(const Row&)> observer;  // Also gets the selected rows.
  // These narrow `frames` further, in this order.
  std::optional<double> last_ns;
  std::optional<size_t> phase;  // From 1.
  bool for_comparison = false;  // The groups get `usual_ns` and `mean_ns`.
};

// In CLOCK_MONOTONIC.
struct TimeSpan {
  double start_ns = 0;
  double end_ns = 0;
};

struct Analysis : FrameList, Outline {
  std::string file;
  std::optional<Sidecar> sidecar;
  std::vector<Counter> counters;
  bool from_mesa = false;
  uint64_t skipped_lines = 0;
  std::vector<std::string> warnings;  // About the file.

  // Of all selected frames:
  Totals total;
  double gpu_ns = 0;  // Overlap counts once.
  uint64_t rows_in_passes = 0;
  uint64_t rows_of_many_events = 0;  // Without those that are flagged `merged`.
  std::array<uint64_t, flag_specs.size()> flagged_rows{};
  uint64_t frame_step = 1;       // The program's frames in each of `frames`.
  std::optional<TimeSpan> when;  // The frames ran, if the .json gives the CPU's clock.

  // All figures per frame are of one of the `phases`, which are also those that were not selected.
  size_t phase = 0;
  FrameStats stats;
  std::array<std::vector<Group>, dimension_names.size()> groups;

  FrameKind frame_kind() const { return sidecar ? sidecar->frame_kind : FrameKind::unknown; }
  bool queues_overlap() const { return total.ns > 1.005 * gpu_ns; }
  // The frames that `stats` are of.
  std::span<const Frame> steady_frames() const;
  // The frame that the groups' figures add up to: the median, or without frames the mean.
  double frame_ns() const { return frameless ? stats.gpu.mean : stats.gpu.median; }

  // Costliest in total first; empty unless the dimension was asked for.
  const std::vector<Group>& by(Dimension dimension) const {
    return groups[static_cast<size_t>(dimension)];
  }

  std::vector<const Group*> sorted(Dimension dimension, Order order) const;

  // What to divide a group's sum of counts by to get a typical frame's.
  double typical_frames_in(const Group& group) const {
    return group.frame_events > 0 ? group.total.events / group.frame_events : frames.size();
  }
};

// `path` is "-" for standard input. A file may be read more than once.
Analysis analyse(const std::string& path, const Request& request, const Progress& progress = {});

}  // namespace drawmeter::report
