#include "report/analysis/passes.h"

#include <fmt/core.h>

#include "report/common/text.h"

namespace drawmeter::report {
namespace {

// Later passes of one label and target in one frame share the last group.
constexpr uint32_t max_similar_passes = 1000;

void narrow(std::optional<std::string>& labels, std::string_view label) {
  if (!labels) labels = label;
  labels->resize(common_labels(*labels, label).size());
}

std::string pass_name(const std::string& label, const std::string& target) {
  if (target.empty()) return label.empty() ? "pass" : label;
  return label.empty() ? target : fmt::format("{} [{}]", label, target);
}

}  // namespace

void PassLabel::add(std::string_view label, std::string_view type) {
  narrow(around_pass_, label);
  if (!is_pass_edge(type)) narrow(around_events_, label);
}

std::string PassLabel::get() const {
  return around_pass_->empty() ? around_events_.value_or("") : *around_pass_;
}

GroupId PassGrouper::outside_group(const Site& site, uint64_t position) {
  std::string key = site.label;
  append_part(key, " ", fmt::format("[{}, no pass]", site.type.empty() ? "work" : site.type));
  return table_.find_or_add({.key = key,
                             .title = key,
                             .site = share({.type = site.type, .label = site.label}),
                             .position = position});
}

void PassGrouper::add(const Row& row, const Site& site, uint64_t position) {
  OpenPass& pass = open_[row.queue];
  if (pass.number != row.pass) {
    close(pass);
    pass = {.number = row.pass, .frame = row.frame, .position = position, .target = site.target};
  }
  if (pass.totals.rows == 0 || row.identity.site != pass.last_identity) {
    pass.label.add(site.label, site.type);
  }
  pass.last_identity = row.identity.site;
  pass.totals.add(row);
}

void PassGrouper::end_frame() {
  for (const auto& [queue, pass] : open_) close(pass);
  open_.clear();
}

void PassGrouper::close(const OpenPass& pass) {
  if (pass.totals.rows == 0) return;
  const std::string name = pass_name(pass.label.get(), pass.target);
  SimilarPasses& similar = similar_[name];
  if (similar.frame != pass.frame) similar.in_frame = 0;
  similar.frame = pass.frame;
  const uint32_t ordinal = std::min(similar.in_frame++, max_similar_passes - 1);
  if (ordinal == similar.groups.size()) {
    if (ordinal == 1) table_[similar.groups[0]].title += " #1";
    similar.groups.push_back(add_group(pass, name, ordinal));
  }
  const GroupId id = similar.groups[ordinal];
  table_[id].total.add(pass.totals);
  table_.placed(id, pass.frame, pass.position);
  // The rows of a tiled pass still add up to it.
  table_[id].total.flags &= ~flag::tiled;
  table_.sample(id, pass.frame, pass.totals.ns, pass.totals.events,
                pass.totals.flags & ~flag::tiled);
}

GroupId PassGrouper::add_group(const OpenPass& pass, const std::string& name, uint32_t ordinal) {
  std::string key = ordinal == 0 ? name : fmt::format("{} #{}", name, ordinal + 1);
  const bool is_remainder = ordinal == max_similar_passes - 1;
  if (is_remainder) key += " and later";
  return table_.find_or_add({.key = key,
                             .title = key,
                             .site = share({.label = pass.label.get(), .target = pass.target}),
                             .ordinal = ordinal,
                             .position = pass.position,
                             .is_remainder = is_remainder});
}

}  // namespace drawmeter::report
