// Puts each row in one group of each dimension that is wanted.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "report/analysis/draws.h"
#include "report/analysis/groups.h"
#include "report/analysis/passes.h"

namespace drawmeter::report {

// Most rows cost one look-up of a hash for each dimension, and no string.
class Grouper {
 public:
  // Without `exact_labels`, labels that differ only in a frame's number are one.
  Grouper(std::span<const Dimension> dimensions, bool exact_labels);

  void sample_only(FrameRange frames) {
    for (GroupTable& groups : tables_) groups.sample_only(frames);
  }

  void observe(GroupObserver* observer) {
    for (size_t i = 0; i < tables_.size(); ++i) tables_[i].observe(observer, Dimension(i));
  }

  // `position` is the row's in its frame.
  void add(const Row& row, uint64_t position);

  // By dimension; frames are not grouped here.
  std::array<std::vector<Group>, dimension_names.size()> finish(const TypicalFrame& typical) &&;

 private:
  struct KnownSite {
    Site site;
    std::optional<GroupId> outside_pass;
    DrawGrouper::Family* family = nullptr;
  };
  // One shader may serve many pipelines and passes.
  struct ShaderUses {
    std::string name;  // The first.
    bool has_other_names = false;
    bool has_other_targets = false;
  };

  bool wants(Dimension dimension) const { return wanted_[static_cast<size_t>(dimension)]; }
  GroupTable& table(Dimension dimension) { return tables_[static_cast<size_t>(dimension)]; }
  void add_by(Dimension dimension, uint64_t identity, const Row& row, uint64_t position);
  Group new_group(Dimension dimension, const Site& site, const Row& row, uint64_t position) const;
  void note_use(GroupId shader, const Site& site);
  void finish_shader_titles();
  KnownSite& known_site(const Row& row);
  void end_frame();

  bool exact_labels_;
  std::array<bool, dimension_names.size()> wanted_{};
  std::array<GroupTable, dimension_names.size()> tables_;
  std::array<std::unordered_map<uint64_t, GroupId>, dimension_names.size()> known_groups_;
  std::unordered_map<uint64_t, KnownSite> known_sites_;
  std::unordered_map<GroupId, ShaderUses> shader_uses_;
  PassGrouper passes_{table(Dimension::pass)};
  DrawGrouper draws_{table(Dimension::draw)};
  uint64_t frame_ = 0;
};

}  // namespace drawmeter::report
