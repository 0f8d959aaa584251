#include "report/write/diff_report.h"

#include <fmt/core.h>

#include "base/json_writer.h"
#include "report/analysis/findings.h"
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

std::string format_interval(const Change& change) {
  if (std::isinf(change.margin_ns) || change.base_ns == 0) return "-";
  return fmt::format("{:+.1f}% to {:+.1f}%", change.low_percent(), change.high_percent());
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

void add_changes(Table& table, const Comparison& comparison, size_t index) {
  constexpr size_t max_lines = 10;
  const std::vector<GroupChange>& groups = comparison.groups[index];
  if (groups.empty() || (groups.size() == 1 && groups[0].latest().key.empty())) return;
  std::vector<const GroupChange*> listed;
  for (const GroupChange& group : groups) {
    if (is_worth_listing(group, comparison.by(Judge::mean))) listed.push_back(&group);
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
  return fmt::format("{} {} ({}, {})", role, side.name,
                     format_count(side.captures.size(), "capture"),
                     format_count(frames, frame_noun(side.captures[0])));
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

bool is_worth_listing(const GroupChange& group, const Change& frame) {
  const bool matters = std::abs(group.change.difference_ns()) >= 0.002 * frame.base_ns;
  const bool is_real = group.change.is_beyond_noise() || std::isinf(group.change.margin_ns);
  return !group.base || !group.changed || group.has_new_key() || (matters && is_real);
}

std::vector<std::string> describe_sides(const Comparison& comparison) {
  std::vector lines{describe_side("Base:", comparison.base),
                    describe_side("New: ", comparison.changed)};
  if (comparison.is_paired)
    lines.emplace_back("They were made in pairs, and are compared pair by pair.");
  return lines;
}

std::string describe_judge(const Comparison& comparison) {
  if (comparison.judge_was_given) return {};
  return fmt::format("The {} is judged, since {}; `--judge` chooses another.",
                     name_of(comparison.judge), comparison.why_that_judge);
}

Table diff_table(const Comparison& comparison) {
  Table table;
  table.add({.figures = {"base", "new", "change", "", "95% interval", ""},
             .name = comparison.match.empty()
                         ? ""
                         : fmt::format("Of what matches '{}'", comparison.match),
             .style = Style::bold});
  for (const Judge judge : {Judge::median, Judge::mean, Judge::p95, Judge::p99, Judge::total}) {
    const bool is_judged = judge == comparison.judge;
    if (!is_judged && (judge == Judge::p99 || (judge == Judge::median && comparison.frameless)))
      continue;
    const std::string name =
        judge == Judge::total
            ? "GPU time, total"
            : fmt::format("GPU time per {}, {}", comparison.frameless ? "submit" : "frame",
                          name_of(judge));
    table.add(change_line(comparison.by(judge), status_of(comparison.by(judge)), name));
  }
  if (comparison.period) {
    table.add(
        change_line(*comparison.period, status_of(*comparison.period), "Frame period, median"));
  }
  for (size_t i = 0; i < comparison.groups.size(); ++i) add_changes(table, comparison, i);
  if (!comparison.cpu.empty()) {
    table.add({});
    table.add(
        {.name = fmt::format("On the CPU, mean per {}", comparison.frameless ? "submit" : "frame"),
         .style = Style::bold});
  }
  for (const auto& [kind, change] : comparison.cpu)
    table.add(change_line(change, status_of(change), std::string(kind)));
  return table;
}

std::string diff_text(const Comparison& comparison, std::optional<double> limit,
                      const Screen& screen) {
  std::string text;
  for (const std::string& line : describe_sides(comparison)) text += line + '\n';
  append_part(text, "\n", diff_table(comparison).render(screen));
  std::string warnings;
  for (const std::string& warning : comparison.warnings) {
    warnings += screen.paragraph(Style::yellow, "! " + warning, "  ");
  }
  append_part(text, "\n", warnings);
  text += '\n';
  if (!comparison.judge_was_given)
    text += screen.paragraph(Style::plain, describe_judge(comparison));
  return text + screen.paragraph(Style::bold, verdict_on(comparison, limit).sentence);
}

std::string diff_json(const Comparison& comparison, std::optional<double> limit) {
  JsonWriter json(2);
  json.object([&] {
    constexpr std::string_view outcomes[] = {"passed", "cannot tell", "regression", "cannot judge"};
    const Verdict verdict = verdict_on(comparison, limit);
    json.set("regression", verdict.outcome == Outcome::regression);
    if (limit) json.set("outcome", outcomes[static_cast<size_t>(verdict.outcome)]);
    json.set("verdict", verdict.sentence);
    json.set("judge", name_of(comparison.judge));
    json.set("paired", comparison.is_paired);
    json.key("gpu").object(
        [&] { write_change(json, comparison.gpu(), status_of(comparison.gpu())); });
    for (size_t i = 0; i < judge_names.size(); ++i) {
      const Change& change = comparison.changes[i];
      json.key(judge_names[i]).object([&] { write_change(json, change, status_of(change)); });
    }
    if (const std::optional<Change>& period = comparison.period) {
      json.key("period").object([&] { write_change(json, *period, status_of(*period)); });
    }
    for (size_t i = 0; i < comparison.groups.size(); ++i) {
      json.key(name_of(compared_dimensions[i])).list([&] {
        for (const GroupChange& group : comparison.groups[i]) write_group_change(json, group);
      });
    }
    json.key("cpu").list([&] {
      for (const auto& kind : comparison.cpu) {
        json.object([&] {
          json.set("key", kind.first);
          write_change(json, kind.second, status_of(kind.second));
        });
      }
    });
    json.key("warnings").list([&] {
      for (const std::string& warning : comparison.warnings) json.value(warning);
    });
  });
  return json.text() + '\n';
}

}  // namespace drawmeter::report
