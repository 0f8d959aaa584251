#include "report/write/diff_html.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/json_writer.h"
#include "report/analysis/origin.h"
#include "report/common/text.h"
#include "report/write/diff_report.h"

namespace drawmeter::report {

// The page around its data. The build makes these from diff_page/.
extern const std::string_view diff_page_before_data, diff_page_after_data;

namespace {

// Both sides get the same bins, which grow by a ratio if the times differ widely.
void write_distribution(JsonWriter& json, std::string_view title, const std::vector<double>& base,
                        const std::vector<double>& changed) {
  if (base.empty() || changed.empty()) return;
  const double least = std::min(std::ranges::min(base), std::ranges::min(changed));
  const double most = std::max(std::ranges::max(base), std::ranges::max(changed));
  const bool is_log = least > 0 && most > 5 * least;
  const auto scaled = [&](double ns) { return is_log ? std::log(ns) : ns; };
  const size_t bins =
      least == most ? 1 : std::clamp<size_t>(3 * std::sqrt(base.size() + changed.size()), 10, 80);
  const double step = (scaled(most) - scaled(least)) / bins;
  const auto write_side = [&](std::string_view name, const std::vector<double>& times) {
    std::vector<size_t> counts(bins);
    for (const double ns : times)
      ++counts[step > 0 ? std::min<size_t>((scaled(ns) - scaled(least)) / step, bins - 1) : 0];
    json.key(name).list([&] {
      for (const size_t count : counts) json.value(count);
    });
  };
  json.object([&] {
    json.set("title", title);
    json.set("log", is_log);
    json.key("edges_us").list([&] {
      for (size_t i = 0; i <= bins; ++i) {
        const double edge = scaled(least) + step * i;
        json.value(to_us(is_log ? std::exp(edge) : edge));
      }
    });
    write_side("base", base);
    write_side("new", changed);
  });
}

// The groups come by the size of their change, so those that are summed changed least.
void write_flame(JsonWriter& json, const Comparison& comparison, size_t index) {
  constexpr size_t most_groups = 1500, longest_title = 300;
  const std::vector<GroupChange>& groups = comparison.groups[index];
  if (groups.empty() || (groups.size() == 1 && groups[0].latest().key.empty())) return;
  const auto write = [&](std::string_view title, std::span<const GroupChange> part) {
    double base_ns = 0, new_ns = 0, real_ns = 0;
    Flags flags = 0;
    for (const GroupChange& group : part) {
      base_ns += group.change.base_ns;
      new_ns += group.change.new_ns;
      if (is_worth_listing(group, comparison.by(Judge::mean)) &&
          (!group.has_new_key() || group.change.is_beyond_noise())) {
        real_ns += group.change.difference_ns();
      }
      flags |= group.latest().total.flags;
    }
    json.object([&] {
      json.set("title", shortened(title, longest_title));
      json.set("base_us", to_us(base_ns));
      json.set("new_us", to_us(new_ns));
      json.set("real_us", to_us(real_ns));
      json.set("remark", flag_remark(flags));
    });
  };
  json.object([&] {
    json.set("title", title_of(compared_dimensions[index]));
    json.set("nested", compared_dimensions[index] != Dimension::shader);
    json.key("groups").list([&] {
      const size_t own = std::min(groups.size(), most_groups);
      for (size_t i = 0; i < own; ++i) write(groups[i].latest().title, {&groups[i], 1});
      if (own < groups.size()) {
        write(fmt::format("({} others)", with_commas(groups.size() - own)),
              std::span(groups).subspan(own));
      }
    });
  });
}

void write_table_line(JsonWriter& json, const Table::Line& line) {
  json.object([&] {
    json.set("name", line.name);
    json.set("figures", line.figures);
    json.set("remark", line.remark);
    json.set("below", line.below);
    json.set("style", line.style == Style::bold    ? "heading"
                      : line.style == Style::red   ? "slower"
                      : line.style == Style::green ? "faster"
                                                   : "");
  });
}

}  // namespace

std::string diff_html(const Comparison& comparison, std::optional<double> limit) {
  const Side &base = comparison.base, &changed = comparison.changed;
  const std::string_view noun = comparison.frameless ? "submit" : "frame";
  JsonWriter json(0);
  json.object([&] {
    json.set("title", fmt::format("{} against {}", changed.name, base.name));
    json.set("noun", noun);
    json.set("verdict", verdict_on(comparison, limit).sentence);
    json.set("judge", describe_judge(comparison));
    json.set("statistic", comparison.judge == Judge::median ? "median" : "mean");
    json.set("warnings", comparison.warnings);
    std::vector<std::string> heading = describe_sides(comparison);
    for (const auto& [name, value] : origin_of(base.captures, changed.captures))
      heading.push_back(fmt::format("{}: {}", name, value));
    json.set("heading", heading);
    json.key("distributions").list([&] {
      const std::string of = comparison.match.empty() ? "" : " of '" + comparison.match + "'";
      write_distribution(json, fmt::format("GPU time{} per {}", of, noun), gpu_times_of(base),
                         gpu_times_of(changed));
      write_distribution(json, "Frame period", periods_of(base), periods_of(changed));
    });
    json.key("flames").list([&] {
      for (size_t i = 0; i < comparison.groups.size(); ++i) write_flame(json, comparison, i);
    });
    const Table table = diff_table(comparison);
    json.key("lines").list([&] {
      for (const Table::Line& line : table.lines()) {
        if (!line.name.empty() || !line.figures.empty()) write_table_line(json, line);
      }
    });
  });
  return std::string(diff_page_before_data).append(json.text()).append(diff_page_after_data);
}

}  // namespace drawmeter::report
