#include "report/write/markdown_report.h"

#include <fmt/core.h>

#include "report/analysis/findings.h"
#include "report/analysis/notes.h"
#include "report/analysis/origin.h"
#include "report/common/text.h"
#include "report/write/diff_report.h"
#include "report/write/markdown.h"

namespace drawmeter::report {
namespace {

// Blocks, with an empty line between each two.
class MarkdownText {
 public:
  void block(std::string_view text) { append_part(text_, "\n", text); }

  void paragraph(std::string_view sentence) {
    if (!sentence.empty()) block(fitted(sentence) + '\n');
  }

  void strong(std::string_view sentence) {
    if (!sentence.empty()) block("**" + fitted(sentence) + "**\n");
  }

  void list(std::span<const std::string> sentences, size_t most, std::string_view marker = "- ") {
    std::string text;
    for (const std::string& sentence : sentences.first(std::min(most, sentences.size())))
      text += fmt::format("{}{}\n", marker, fitted(sentence));
    if (sentences.size() > most)
      text += fmt::format("{}and {} more\n", marker, with_commas(sentences.size() - most));
    block(text);
  }

  void warnings(std::span<const std::string> sentences) {
    if (sentences.empty()) return;
    block("> **Warning**\n>");
    list(sentences, 10, "> - ");
  }

  void facts(std::span<const Fact> all) {
    std::string text;
    for (const auto& [name, value] : all)
      text += fmt::format("- {}: {}\n", name, markdown_code(value));
    block(text);
  }

  void folded(std::string_view summary, const MarkdownText& inner) {
    if (inner.text_.empty()) return;
    block(fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n", summary, inner.text_));
  }

  const std::string& text() const { return text_; }

 private:
  static std::string fitted(std::string_view sentence) {
    return markdown_sentence(shortened(sentence, 700));
  }

  std::string text_;
};

Table percentile_table(const Analysis& analysis) {
  Table table;
  const auto add = [&](std::string name, const FramePercentiles& spread) {
    table.add(
        {.figures = {format_ns(spread.median), format_ns(spread.p95), format_ns(spread.p99),
                     fmt::format("{} (frame {})", format_ns(spread.worst), spread.worst_frame)},
         .name = std::move(name)});
  };
  table.add(
      {.figures = {"median", "p95", "p99", "worst"}, .name = "Per frame", .style = Style::bold});
  const FrameStats& stats = analysis.stats;
  for (const auto& [window, period] : stats.window_periods) {
    add(fmt::format(
            "{} ({:.1f} fps)",
            stats.window_periods.size() == 1 ? "Frame period" : fmt::format("Window {}", window),
            1e9 * analysis.frame_step / period.median),
        period);
  }
  add("GPU time", stats.gpu);
  return table;
}

void add_findings(MarkdownText& text, const Analysis& analysis) {
  std::string limit = describe_bottleneck(analysis);
  append_part(limit, " ", analysis.limit.sentence);
  text.strong(limit);
  text.paragraph(describe_costliest(analysis));
  text.paragraph(describe_scope(analysis));
  std::vector<std::string> phases, hitches;
  for (size_t i = 0; analysis.phases.size() > 1 && i < analysis.phases.size(); ++i)
    phases.push_back(describe_phase(analysis, i));
  text.list(phases, 8);
  if (!analysis.frameless) text.block(markdown_tables(percentile_table(analysis)).front());
  text.paragraph(describe_pace(analysis));
  for (const Hitch& hitch : analysis.hitches) hitches.push_back(describe_hitch(hitch));
  text.strong(describe_hitches(analysis));
  text.list(hitches, 3);
}

}  // namespace

std::string markdown_report(const Analysis& analysis, const TextRequest& request) {
  MarkdownText text, rest;
  const std::vector<std::string> heading = describe_capture(analysis);
  text.block(fmt::format("### {}\n", markdown_sentence(shortened(heading[0], 200))));
  text.facts(origin_of({&analysis, 1}));
  text.paragraph(heading[1] + '.');
  std::vector<std::string> warnings, advice, tables;
  for (const Note& note : notes_on(analysis))
    (note.is_warning ? warnings : advice).push_back(note.text);
  if (!analysis.frames.empty()) {
    add_findings(text, analysis);
    for (const Table& table : report_tables(analysis, request))
      std::ranges::move(markdown_tables(table), std::back_inserter(tables));
  }
  text.warnings(warnings);
  for (size_t i = 0; i < tables.size(); ++i) (i == 0 ? text : rest).block(tables[i]);
  rest.list(advice, 10);
  text.folded("More", rest);
  return text.text();
}

std::string diff_markdown(const Comparison& comparison, std::optional<double> limit) {
  MarkdownText text, rest;
  text.strong(verdict_on(comparison, limit).sentence);
  // The whole frame stays in view, and so do the coarsest groups that changed.
  size_t tables = 0;
  for (const std::string& block : markdown_tables(diff_table(comparison))) {
    (tables < 2 ? text : rest).block(block);
    tables += block.starts_with('|');
  }
  text.folded("More", rest);
  text.warnings(comparison.warnings);
  std::string method;
  for (const std::string& line : describe_sides(comparison))
    append_part(method, " ", line + (line.ends_with('.') ? "" : "."));
  text.paragraph(method);
  text.paragraph(describe_judge(comparison));
  text.facts(origin_of(comparison.base.captures, comparison.changed.captures));
  return text.text();
}

}  // namespace drawmeter::report
