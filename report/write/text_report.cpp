#include "report/write/text_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/analysis/findings.h"
#include "report/common/text.h"

namespace drawmeter::report {
namespace {

// More counters than this go under each line, not beside it.
constexpr size_t max_counter_columns = 3;

std::string format_share(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string format_calls(double calls) {
  if (calls >= 10 || calls == std::round(calls)) return fmt::format("{:.0f}", calls);
  return calls < 0.01 ? "<0.01" : fmt::format("{:.2g}", calls);
}

class TextReport {
 public:
  TextReport(const Analysis& analysis, const TextRequest& request)
      : analysis_(analysis), request_(request), screen_(request.screen) {}

  std::string render() const {
    const std::vector<std::string> heading = describe_capture(analysis_);
    std::string text = screen_.paragraph(Style::bold, heading[0]);
    text += screen_.paragraph(Style::plain, heading[1]);
    if (!analysis_.frames.empty()) {
      append_part(text, "\n", stats());
      append_part(text, "\n", verdicts());
    }
    // Warnings come before the tables that they put in doubt.
    append_part(text, "\n", notes(true));
    if (!analysis_.frames.empty()) {
      append_part(text, "\n", request_.by == Dimension::frame ? frame_table() : group_tables());
    }
    append_part(text, "\n", notes(false));
    return text;
  }

 private:
  std::string stats() const {
    const auto line = [](std::string_view name, const FramePercentiles& spread) {
      return fmt::format("{:<14}{:>9}{:>10}{:>10}{:>10} (frame {})", name, format_ns(spread.median),
                         format_ns(spread.p95), format_ns(spread.p99), format_ns(spread.worst),
                         spread.worst_frame);
    };
    const FrameStats& stats = analysis_.stats;
    std::string text = screen_.styled(
        Style::bold,
        fmt::format("{:<14}{:>9}{:>10}{:>10}{:>10}", "Per frame", "median", "p95", "p99", "worst"));
    if (stats.period) {
      text += fmt::format("\n{}  {:.1f} fps", line("Frame period", *stats.period),
                          1e9 * analysis_.frame_step / stats.period->median);
    }
    text += fmt::format("\n{}\n", line("GPU time", stats.gpu));
    for (const QueueLoad& load : stats.queues) {
      text +=
          fmt::format("{:<14}{:>9} busy ({}), {} idle ({})\n", fmt::format("Queue {}", load.queue),
                      format_share(load.busy_share()), format_ns(load.busy_ns),
                      format_share(1 - load.busy_share()), format_ns(load.idle_ns));
    }
    Totals steady;
    const auto steady_frames = std::span(analysis_.frames).subspan(stats.warm_up_frames);
    for (const Frame& frame : steady_frames) steady.add(frame.total);
    if (const std::string all = counter_list(steady, steady_frames.size()); !all.empty()) {
      text += screen_.paragraph(Style::plain, "Counters per frame: " + all, "  ");
    }
    return text;
  }

  std::string verdicts() const {
    std::string text = screen_.paragraph(Style::bold, describe_bottleneck(analysis_));
    const std::string costliest = describe_costliest(analysis_);
    return costliest.empty() ? text : text + screen_.paragraph(Style::bold, costliest);
  }

  bool belongs_in_overview(Dimension dimension) const {
    const std::vector<Group>& groups = analysis_.by(dimension);
    const bool says_nothing = groups.empty() || (dimension == Dimension::label &&
                                                 groups.size() == 1 && groups[0].key.empty());
    return !says_nothing && has_detail_for(analysis_, dimension);
  }

  std::string group_tables() const {
    Table table;
    bool is_first = true;
    for (const Dimension dimension :
         request_.by ? std::vector{*request_.by} : overview_dimensions) {
      if (!request_.by && !belongs_in_overview(dimension)) continue;
      if (!std::exchange(is_first, false)) table.add({});
      add_groups(table, dimension);
    }
    return table.render(screen_);
  }

  void add_groups(Table& table, Dimension dimension) const {
    const std::vector<const Group*> ranked = analysis_.by_typical_cost(dimension);
    const size_t shown = std::min(request_.top, ranked.size());
    double rest_share = 0;
    for (size_t i = shown; i < ranked.size(); ++i) rest_share += ranked[i]->share;
    std::string title(title_of(dimension));
    if (shown < ranked.size()) {
      title += fmt::format(" ({} more, with {}: {})", with_commas(ranked.size() - shown),
                           format_share(rest_share),
                           request_.by ? "--top 0" : fmt::format("--by {}", name_of(dimension)));
    }
    table.add(heading({"share", "per frame", "calls", "total"}, title));
    for (size_t i = 0; i < shown; ++i) table.add(group_line(*ranked[i]));
  }

  Table::Line group_line(const Group& group) const {
    Table::Line line{.figures = {"-", "-", "-"},
                     .name = group.title,
                     .remark = flag_remark(group.total.flags),
                     .style = group.total.flags & flag::tiled ? Style::dim : Style::plain};
    if (group.frame_ns.value > 0 || group.frame_events > 0 || group.total.ns == 0) {
      line.figures = {format_share(group.share), format_ns(group.frame_ns.value),
                      format_calls(group.frame_events)};
    }
    line.figures.push_back(format_ns(group.total.ns));
    add_counters(line, group.total, analysis_.typical_frames_in(group));
    return line;
  }

  std::string frame_table() const {
    const std::vector<Group>& groups = analysis_.by(Dimension::frame);
    const size_t shown = std::min(request_.top, groups.size());
    Table table;
    table.add(heading({"share", "GPU time", "period", "calls"},
                      shown == groups.size() ? "Frames"
                                             : fmt::format("Frames ({} more: --top 0)",
                                                           with_commas(groups.size() - shown))));
    for (size_t i = 0; i < shown; ++i) {
      const Frame& frame = analysis_.frames[groups[i].first_seen];
      Table::Line line{
          .figures = {format_share(frame.total.ns / std::max(analysis_.total.ns, 1.0)),
                      format_ns(frame.total.ns),
                      frame.period_ns ? format_ns(*frame.period_ns) : "-",
                      with_commas(frame.total.events)},
          .name = fmt::format("frame {}", frame.number),
          .remark = groups[i].first_seen < analysis_.stats.warm_up_frames ? "(warm-up)" : ""};
      add_counters(line, frame.total, 1);
      table.add(std::move(line));
    }
    return table.render(screen_);
  }

  size_t counter_columns() const {
    const size_t count = analysis_.counters.size();
    return count > max_counter_columns && request_.by ? 0 : std::min(count, max_counter_columns);
  }

  Table::Line heading(std::vector<std::string> figures, std::string title) const {
    for (size_t i = 0; i < counter_columns(); ++i) {
      const std::string& name = analysis_.counters[i].name;
      figures.push_back(name.substr(name.find(':') + 1));
    }
    return {.figures = std::move(figures), .name = std::move(title), .style = Style::bold};
  }

  void add_counters(Table::Line& line, const Totals& totals, double frames) const {
    for (size_t i = 0; i < counter_columns(); ++i) {
      line.figures.push_back(counter_per_frame(totals, i, frames).value_or("-"));
    }
    if (counter_columns() == 0) line.below = counter_list(totals, frames);
  }

  std::optional<std::string> counter_per_frame(const Totals& totals, size_t index,
                                               double frames) const {
    const Counter& counter = analysis_.counters[index];
    const std::optional<double> value = totals.counter(index, counter, frames);
    if (!value) return std::nullopt;
    return format_counter(counter, *value);
  }

  std::string counter_list(const Totals& totals, double frames) const {
    std::string list;
    for (size_t i = 0; i < analysis_.counters.size(); ++i) {
      if (const std::optional<std::string> value = counter_per_frame(totals, i, frames)) {
        append_part(list, ", ", fmt::format("{} {}", analysis_.counters[i].name, *value));
      }
    }
    return list;
  }

  std::string notes(bool warnings) const {
    std::string text;
    for (const Note& note : notes_on(analysis_)) {
      if (note.is_warning != warnings) continue;
      text += screen_.paragraph(note.is_warning ? Style::yellow : Style::plain,
                                (note.is_warning ? "! " : "- ") + note.text, "  ");
    }
    return text;
  }

  const Analysis& analysis_;
  const TextRequest& request_;
  const Screen& screen_;
};

}  // namespace

std::string text_report(const Analysis& analysis, const TextRequest& request) {
  return TextReport(analysis, request).render();
}

}  // namespace drawmeter::report
