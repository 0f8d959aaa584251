// Rows summed by one of their traits, with what each sum comes to in a typical frame.
#pragma once

#include <array>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "report/analysis/site.h"
#include "report/analysis/statistics.h"
#include "report/analysis/totals.h"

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

  // In a typical frame; 0 for what runs only in the warm-up.
  Estimate frame_ns;
  double frame_events = 0;
  double share = 0;  // Of the `frame_ns` of its whole dimension.
};

using GroupId = uint32_t;

// Totals are exact. Typical figures come from a fair sample of whole frames, so that memory does
// not grow with frames times groups; a capture of up to 2,000 frames of 250 groups is kept whole.
class GroupTable {
 public:
  // The group with `group`'s key; `group` itself if there is none yet.
  GroupId find_or_add(Group group);

  Group& operator[](GroupId id) { return groups_[id]; }
  size_t size() const { return groups_.size(); }

  void add(GroupId id, const Row& row) {
    groups_[id].total.add(row);
    sample(id, row.frame, row.time_ns, row.events);
  }

  // For a caller that has added to the group's total itself.
  void sample(GroupId id, uint64_t frame, double ns, uint64_t events);

  // The groups, costliest in total first. Frames below `first_steady_frame` are the warm-up.
  std::vector<Group> finish(uint64_t first_steady_frame) &&;

 private:
  struct Entry {
    GroupId group;
    float events;
    double ns;
  };
  struct SampledFrame {
    uint64_t number;
    std::vector<Entry> entries;
  };

  void enter_frame(uint64_t frame);
  void find_typical_figures(uint64_t first_steady_frame);

  std::vector<Group> groups_;
  std::unordered_map<uint64_t, GroupId> ids_;  // By the hash of the key.

  std::map<uint64_t, SampledFrame> sample_;  // By sampling_rank.
  uint64_t highest_rank_ = UINT64_MAX;       // That may still be sampled.
  size_t entry_count_ = 0;
  std::optional<uint64_t> frame_;
  std::vector<Entry>* entries_ = nullptr;  // Of the current frame, if it is sampled.
  std::vector<uint32_t> slots_;            // Where each group last stood in its frame's entries.
};

}  // namespace drawmeter::report
