// Rows summed by one of their traits, with what each sum comes to in a typical frame.
#pragma once

#include <array>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "report/analysis/frames.h"
#include "report/analysis/site.h"
#include "report/analysis/statistics.h"

namespace drawmeter::report {

enum class Dimension : uint8_t { pass, shader, label, type, draw, frame };
inline constexpr std::array<std::string_view, 6> dimension_names = {"pass", "shader", "label",
                                                                    "type", "draw",   "frame"};

inline std::string_view name_of(Dimension dimension) {
  return dimension_names[static_cast<size_t>(dimension)];
}

inline std::string_view title_of(Dimension dimension) {
  constexpr std::string_view titles[] = {"Passes", "Shaders", "Labels", "Types", "Draws", "Frames"};
  return titles[static_cast<size_t>(dimension)];
}

struct Group {
  std::string key;            // Unique in its dimension, and the same from run to run.
  std::string title;          // What people would call it.
  SharedSite site = no_site;  // Of its first row.
  uint64_t count = 0;         // Of its first row.
  uint32_t ordinal = 0;       // Among passes or draws that are alike, from 0.
  uint64_t position = 0;      // Of its first row in that row's frame.
  uint32_t first_seen = 0;    // How many groups were seen before it.
  bool is_remainder = false;  // Holds the passes or draws that were too many to tell apart.
  Totals total;

  // In a typical frame of the phase; 0 for what is not in one.
  double frame_ns = 0;
  double unscaled_ns = 0;  // With what it shares with other queues.
  double frame_events = 0;
  double share = 0;
  Flags frame_flags = 0;
  bool is_typical = false;
  bool one_off = false;  // It is in too few frames to be typical, here or in another phase.

  // Over all selected frames:
  uint64_t frames = 0;  // That it is in.
  uint64_t worst_frame = 0;
  double worst_ns = 0;
  std::optional<double> call_p95_ns;  // Only of a kernel whose calls each have a row.
  // Per frame past the warm-up, for a comparison:
  Estimate usual_ns;  // Its own median, spread over all frames.
  Estimate mean_ns;
};

// The frame that the figures of a table add up to.
struct TypicalFrame {
  std::span<const Frame> frames;  // Of the phase, past the warm-up.
  double gpu_ns = 0;
  bool is_mean = false;  // Of all frames; otherwise their median.
  uint64_t first_after_warm_up = 0;
  bool for_comparison = false;
};

using GroupId = uint32_t;  // A group's `first_seen`.

// What each group came to in one frame.
struct SampledFrame {
  struct Entry {
    GroupId group;
    float events;
    double ns;
    Flags flags;
  };
  uint64_t number;
  std::vector<Entry> entries;
};
using FrameSample = std::map<uint64_t, SampledFrame>;  // By sampling_rank.

// Is told what the groups are made of.
class GroupObserver {
 public:
  virtual ~GroupObserver() = default;
  // The row at `position` of `frame` went to `group`. Of a pass, only its first row is named.
  virtual void placed(Dimension dimension, GroupId group, uint64_t frame, uint64_t position) = 0;
  virtual void take_sample(Dimension dimension, FrameSample sample) = 0;
};

// Totals are exact. Typical figures come from a fair sample of whole frames, so that memory does
// not grow with frames times groups; a capture of up to 2,000 frames of 250 groups is kept whole.
class GroupTable {
 public:
  static bool keeps_all(size_t frames, size_t rows) {
    return frames <= max_frames && rows <= max_entries;
  }
  void sample_only(FrameRange frames) { sampled_range_ = frames; }
  void observe(GroupObserver* observer, Dimension dimension) {
    observer_ = observer;
    dimension_ = dimension;
  }
  void placed(GroupId id, uint64_t frame, uint64_t position) {
    if (observer_) observer_->placed(dimension_, id, frame, position);
  }

  // The group with `group`'s key; `group` itself if there is none yet.
  GroupId find_or_add(Group group);

  Group& operator[](GroupId id) { return groups_[id]; }
  size_t size() const { return groups_.size(); }

  void add(GroupId id, const Row& row) {
    groups_[id].total.add(row);
    sample(id, row.frame, row.time_ns, row.events, row.flags);
    if (row.shaders[static_cast<size_t>(Stage::cs)] != 0) note_call(id, row);
  }

  // For a caller that has added to the group's total itself.
  void sample(GroupId id, uint64_t frame, double ns, uint64_t events, Flags flags);

  // The groups, costliest in total first.
  std::vector<Group> finish(const TypicalFrame& typical) &&;

 private:
  using Entry = SampledFrame::Entry;

  // What is kept beside each group while rows come.
  struct Progress {
    uint64_t first_frame = 0;
    uint64_t frame = 0;
    double frame_ns = 0;
    uint32_t slot = 0;  // Where it last stood in its frame's entries.
  };
  struct Calls {
    uint64_t count = 0;
    std::vector<double> sample;
  };

  void enter_frame(uint64_t frame);
  void note_call(GroupId id, const Row& row);
  void sum_typical_frames(const TypicalFrame& typical);
  void find_usual_times(uint64_t first_frame);

  static constexpr size_t max_frames = 2000, max_entries = 500'000;

  std::vector<Group> groups_;
  std::unordered_map<uint64_t, GroupId> ids_;  // By the hash of the key.

  FrameSample sample_;
  uint64_t highest_rank_ = UINT64_MAX;  // That may still be sampled.
  size_t entry_count_ = 0;
  std::optional<uint64_t> frame_;
  std::vector<Entry>* entries_ = nullptr;  // Of the current frame, if it is sampled.
  FrameRange sampled_range_;
  std::vector<Progress> progress_;
  std::unordered_map<GroupId, Calls> calls_;
  GroupObserver* observer_ = nullptr;
  Dimension dimension_{};
};

}  // namespace drawmeter::report
