#include "report/analysis.h"

#include <algorithm>
#include <unordered_map>

#include "report/draws.h"
#include "report/numbers.h"
#include "report/passes.h"
#include "report/text.h"

namespace drawmeter::report {
namespace {

// Puts each row in one group of each dimension that is wanted.
class Grouper {
 public:
  explicit Grouper(const Request& request) : exact_labels_(request.exact_labels) {
    for (const Dimension dimension : request.dimensions) {
      wanted_[static_cast<size_t>(dimension)] = true;
    }
  }

  bool wants(Dimension dimension) const { return wanted_[static_cast<size_t>(dimension)]; }

  void add(const Row& row, uint64_t position) {
    if (row.frame != frame_) end_frame();
    frame_ = row.frame;
    Links& links = links_of(row, position);
    if (wants(Dimension::shader)) table(Dimension::shader).add(links.shader, row);
    if (wants(Dimension::label)) table(Dimension::label).add(links.label, row);
    if (wants(Dimension::type)) table(Dimension::type).add(links.type, row);
    if (wants(Dimension::draw)) draws_.add(*links.family, row, position);
    if (!wants(Dimension::pass)) return;
    if (row.pass != 0) return passes_.add(row, links.site, position);
    if (!links.outside_pass) links.outside_pass = passes_.outside_group(links.site, position);
    table(Dimension::pass).add(*links.outside_pass, row);
  }

  void finish(Analysis& analysis, uint64_t first_steady_frame) {
    end_frame();
    for (size_t i = 0; i < tables_.size(); ++i) {
      analysis.groups[i] = std::move(tables_[i]).finish(first_steady_frame);
    }
  }

 private:
  // What follows from a row's identity alone, so that most rows need one look-up and no string.
  struct Links {
    GroupId shader = 0;
    GroupId label = 0;
    GroupId type = 0;
    std::optional<GroupId> outside_pass;
    DrawGrouper::Family* family = nullptr;
    Site site;
  };

  GroupTable& table(Dimension dimension) { return tables_[static_cast<size_t>(dimension)]; }

  void end_frame() {
    passes_.end_frame();
    draws_.end_frame();
  }

  Links& links_of(const Row& row, uint64_t position) {
    constexpr size_t most_links = 50'000;
    if (const auto found = links_.find(row.identity); found != links_.end()) return found->second;
    if (links_.size() == most_links) links_.clear();
    return links_[row.identity] = link(site_of(row), position);
  }

  Links link(Site site, uint64_t position) {
    const std::string label = exact_labels_ ? site.label : without_frame_number(site.label);
    site.label = without_frame_number(site.label);
    Links links;
    if (wants(Dimension::shader)) links.shader = shader_group(site, position);
    if (wants(Dimension::label)) {
      links.label = table(Dimension::label)
                        .find_or_add({.key = label,
                                      .title = label.empty() ? "(no label)" : label,
                                      .position = position});
    }
    if (wants(Dimension::type)) {
      links.type = table(Dimension::type).find_or_add({.key = site.type, .title = site.type});
    }
    if (wants(Dimension::draw)) links.family = &draws_.family_of(site);
    links.site = std::move(site);
    return links;
  }

  GroupId shader_group(const Site& site, uint64_t position) {
    GroupTable& shaders = table(Dimension::shader);
    if (site.shaders.empty()) {
      return shaders.find_or_add(
          {.key = "(no shader)", .title = "(no shader: loads, stores, clears and copies)"});
    }
    std::string title = site.name;
    append_part(title, " ", site.shaders);
    return shaders.find_or_add(
        {.key = site.shaders, .title = title, .site = site, .position = position});
  }

  bool exact_labels_;
  std::array<bool, dimension_names.size()> wanted_{};
  std::array<GroupTable, dimension_names.size()> tables_;
  PassGrouper passes_{table(Dimension::pass)};
  DrawGrouper draws_{table(Dimension::draw)};
  std::unordered_map<uint64_t, Links> links_;
  uint64_t frame_ = 0;
};

void count_row(Analysis& analysis, const Row& row) {
  analysis.rows_in_passes += row.pass != 0;
  analysis.rows_of_many_events += row.events > 1 && !(row.flags & flag::merged);
  for (size_t i = 0; row.flags != 0 && i < flag_specs.size(); ++i) {
    analysis.flagged_rows[i] += (row.flags & flag_specs[i].bit) != 0;
  }
}

uint64_t frame_step_of(const std::optional<Sidecar>& sidecar) {
  uint64_t step = 0;
  const bool merges_frames = sidecar && sidecar->mode == "frame" &&
                             read_digits(sidecar->option("interval").value_or(""), step);
  return merges_frames ? std::max<uint64_t>(step, 1) : 1;
}

std::vector<Group> frame_groups(const Analysis& analysis) {
  std::vector<Group> groups;
  groups.reserve(analysis.frames.size());
  for (const Frame& frame : analysis.frames) {
    groups.push_back({.key = std::to_string(frame.number),
                      .arrival = static_cast<uint32_t>(groups.size()),
                      .total = frame.total});
  }
  std::stable_sort(groups.begin(), groups.end(),
                   [](const Group& a, const Group& b) { return a.total.ns > b.total.ns; });
  return groups;
}

}  // namespace

std::vector<const Group*> Analysis::by_typical_cost(Dimension dimension) const {
  std::vector<const Group*> ranked;
  for (const Group& group : by(dimension)) ranked.push_back(&group);
  std::stable_sort(ranked.begin(), ranked.end(), [](const Group* a, const Group* b) {
    return a->frame_ns.value > b->frame_ns.value;
  });
  return ranked;
}

Analysis analyse(Reader& reader, const Request& request) {
  Analysis analysis{.file = reader.name(),
                    .sidecar = reader.sidecar(),
                    .counters = reader.counters(),
                    .from_mesa = !reader.layout().has(Column::queue),
                    .frame_step = frame_step_of(reader.sidecar())};
  Grouper grouper(request);
  FrameLog log;
  reader.read(request.frames, [&](std::span<const Row> rows) {
    for (const Row& row : rows) {
      count_row(analysis, row);
      grouper.add(row, log.add(row));
    }
    if (request.observer) request.observer(rows);
  });
  analysis.skipped_lines = reader.skipped_lines();
  analysis.warnings = reader.warnings();
  analysis.frames = std::move(log).finish(analysis.frame_step);
  for (const Frame& frame : analysis.frames) analysis.total.add(frame.total);
  analysis.pace = pace_of(analysis.frames);
  const size_t warm_up = analysis.pace.warm_up_frames;
  grouper.finish(analysis, warm_up == 0 ? 0 : analysis.frames[warm_up].number);
  if (grouper.wants(Dimension::frame)) {
    analysis.groups[static_cast<size_t>(Dimension::frame)] = frame_groups(analysis);
  }
  return analysis;
}

}  // namespace drawmeter::report
