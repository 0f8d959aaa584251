#include "report/write/diff_report.h"

#include <fmt/core.h>

#include "base/json_writer.h"
#include "report/common/text.h"

namespace drawmeter::report {
namespace {

std::string_view status_of(const Change& change) {
  if (!change.is_beyond_noise()) return std::isinf(change.margin_ns) ? "unknown" : "within noise";
  return change.difference_ns() > 0 ? "slower" : "faster";
}

std::string_view status_of(const GroupChange& group) {
  return !group.base ? "appeared" : !group.changed ? "vanished" : status_of(group.change);
}

// The ends of the interval, as percentages of the base. No time can fall by more than all of it.
double low_percent(const Change& c) {
  return std::max(-100.0, c.percent_of_base(c.difference_ns() - c.margin_ns));
}
double high_percent(const Change& c) { return c.percent_of_base(c.difference_ns() + c.margin_ns); }

std::string format_interval(const Change& change) {
  if (std::isinf(change.margin_ns) || change.base_ns == 0) return "-";
  return fmt::format("{:+.1f}% to {:+.1f}%", low_percent(change), high_percent(change));
}

Table::Line change_line(const Change& change, std::string_view status, std::string name) {
  const double difference = change.difference_ns();
  const bool is_real = status != "within noise" && status != "unknown";
  const bool both = change.base_ns > 0 && status != "vanished";
  return {.figures = {status == "appeared" ? "-" : format_ns(change.base_ns),
                      status == "vanished" ? "-" : format_ns(change.new_ns),
                      (difference >= 0 ? "+" : "") + format_ns(difference),
                      both ? fmt::format("{:+.1f}%", change.percent()) : "",
                      both ? format_interval(change) : "", std::string(status)},
          .name = std::move(name),
          .style = !is_real         ? Style::plain
                   : difference > 0 ? Style::red
                                    : Style::green};
}

Table::Line group_change_line(const GroupChange& group) {
  Table::Line line = change_line(group.change, status_of(group), group.latest().title);
  line.remark = flag_remark(group.latest().total.flags);
  if (group.has_new_key()) {
    line.below = fmt::format("was {}; matched by {}", group.base->key, group.matched_by);
  }
  return line;
}

// Of many groups some pass the 95% test by chance, so small changes are not listed.
bool is_worth_listing(const GroupChange& group, const Change& frame) {
  const bool matters = std::abs(group.change.difference_ns()) >= 0.002 * frame.base_ns;
  const bool is_real = group.change.is_beyond_noise() || std::isinf(group.change.margin_ns);
  return !group.base || !group.changed || group.has_new_key() || (matters && is_real);
}

void add_changes(Table& table, const Comparison& comparison, size_t index) {
  constexpr size_t max_lines = 10;
  const std::vector<GroupChange>& groups = comparison.groups[index];
  if (groups.empty() || (groups.size() == 1 && groups[0].latest().key.empty())) return;
  std::vector<const GroupChange*> listed;
  for (const GroupChange& group : groups) {
    if (is_worth_listing(group, comparison.gpu)) listed.push_back(&group);
  }
  std::string title = fmt::format("{}: {} of {} changed", title_of(compared_dimensions[index]),
                                  with_commas(listed.size()), with_commas(groups.size()));
  if (listed.size() > max_lines) title += " (--json has all)";
  listed.resize(std::min(listed.size(), max_lines));
  table.add({});
  table.add({.name = title, .style = Style::bold});
  for (const GroupChange* group : listed) table.add(group_change_line(*group));
}

std::string describe_side(std::string_view role, const Side& side) {
  size_t frames = 0;
  for (const Analysis& capture : side.captures) frames += capture.frames.size();
  return fmt::format("{} {} ({}, {})\n", role, side.name,
                     format_count(side.captures.size(), "capture"), format_count(frames, "frame"));
}

std::string describe_outcome(const Comparison& comparison, std::optional<double> limit) {
  const Change& gpu = comparison.gpu;
  std::string text = fmt::format("GPU time per frame changed by {:+.1f}%, ", gpu.percent());
  if (std::isinf(gpu.margin_ns)) {
    return text + "but one frame cannot show whether that is noise: capture more.";
  }
  text += gpu.is_beyond_noise() ? "which is beyond noise" : "which is within noise";
  if (!limit) return text + '.';
  if (comparison.exceeds(*limit)) {
    return fmt::format("Regression: {} and above the limit of {}%.", text, *limit);
  }
  if (gpu.is_beyond_noise() || high_percent(gpu) <= *limit) {
    return fmt::format("Passed: {}; the limit is {}%.", text, *limit);
  }
  return fmt::format(
      "Passed: {}{} the limit of {}%. The noise could hide a rise of {:.1f}%: more captures, or a "
      "steadier machine, would tell.",
      text, gpu.percent() > *limit ? ", though above" : " and below", *limit, high_percent(gpu));
}

void write_change(JsonWriter& json, const Change& change, std::string_view status) {
  json.set("status", status);
  json.set("base_us", to_us(change.base_ns));
  json.set("new_us", to_us(change.new_ns));
  json.set("margin_us", to_us(change.margin_ns));
  json.set("percent", std::round(change.percent() * 1000) / 1000);
}

void write_group_change(JsonWriter& json, const GroupChange& group) {
  json.object([&] {
    json.set("key", group.latest().key);
    write_change(json, group.change, status_of(group));
    if (group.has_new_key()) {
      json.set("base_key", group.base->key);
      json.set("matched_by", group.matched_by);
    }
    if (const Flags flags = group.latest().total.flags) json.set("flags", flag_words(flags));
  });
}

}  // namespace

std::string diff_text(const Comparison& comparison, std::optional<double> limit,
                      const Screen& screen) {
  Table table;
  table.add({.figures = {"base", "new", "change", "", "95% interval", ""},
             .name = "Per frame",
             .style = Style::bold});
  table.add(change_line(comparison.gpu, status_of(comparison.gpu), "GPU time"));
  if (comparison.period) {
    table.add(change_line(*comparison.period, status_of(*comparison.period), "Frame period"));
  }
  for (size_t i = 0; i < comparison.groups.size(); ++i) add_changes(table, comparison, i);

  std::string text =
      describe_side("Base:", comparison.base) + describe_side("New: ", comparison.changed);
  if (comparison.is_paired) text += "They were made in pairs, and are compared pair by pair.\n";
  append_part(text, "\n", table.render(screen));
  std::string warnings;
  for (const std::string& warning : comparison.warnings) {
    warnings += screen.paragraph(Style::yellow, "! " + warning, "  ");
  }
  append_part(text, "\n", warnings);
  append_part(text, "\n", screen.paragraph(Style::bold, describe_outcome(comparison, limit)));
  return text;
}

std::string diff_json(const Comparison& comparison, std::optional<double> limit) {
  JsonWriter json(2);
  json.object([&] {
    json.set("regression", limit && comparison.exceeds(*limit));
    json.set("paired", comparison.is_paired);
    json.key("gpu").object([&] { write_change(json, comparison.gpu, status_of(comparison.gpu)); });
    if (const std::optional<Change>& period = comparison.period) {
      json.key("period").object([&] { write_change(json, *period, status_of(*period)); });
    }
    for (size_t i = 0; i < comparison.groups.size(); ++i) {
      json.key(name_of(compared_dimensions[i])).list([&] {
        for (const GroupChange& group : comparison.groups[i]) write_group_change(json, group);
      });
    }
    json.key("warnings").list([&] {
      for (const std::string& warning : comparison.warnings) json.value(warning);
    });
  });
  return json.text() + '\n';
}

}  // namespace drawmeter::report
