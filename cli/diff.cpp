// drawmeter diff
#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "base/os/file.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"
#include "report/common/text.h"
#include "report/common/user_error.h"
#include "report/write/diff_report.h"

namespace drawmeter::cli {
namespace {

// The file itself, or the captures in the folder.
std::vector<std::string> captures_at(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_directory(path, error)) return {path};
  std::vector<std::string> files;
  for (const std::string& name : os::names_in(path).value_or({})) {
    const std::string lower = lower_case(name);
    if (lower.ends_with(".csv") || lower.ends_with(".zst"))
      files.push_back(std::filesystem::path(path) / name);
  }
  if (files.empty()) {
    throw UserError(fmt::format(
        "{0} has no .csv or .zst file; add some with `drawmeter run -o {0}/%p.csv -- PROGRAM`",
        path));
  }
  return files;
}

class DiffCommand final : public Command {
 public:
  Usage usage() override {
    return {
        .summary = "Show what got slower or faster, beyond noise",
        .arguments = {{"BASE", &base_, "", "a capture, or a folder of repeated captures"},
                      {"NEW", &new_, "", "the same, after the change"},
                      {"--fail-above", &fail_above_, "PERCENT",
                       "exit with 1 if GPU time per frame rose by more than this, beyond noise"},
                      {"--frames", &frames_, "A-B", "only frames A to B of each capture"},
                      {"--json", &json_, "", "print JSON, with every group"}},
        .examples =
            "Examples:\n"
            "  drawmeter diff game.prev.csv game.csv\n"
            "  drawmeter diff before/ after/ --fail-above 5"};
  }

  int run() override {
    const std::optional<double> limit = checked_limit();
    const report::Side base = read_side(base_), changed = read_side(new_);
    const report::Comparison comparison = report::compare(base, changed);
    print(json_ ? report::diff_json(comparison, limit)
                : report::diff_text(comparison, limit, screen_of(stdout)));
    return limit && comparison.exceeds(*limit) ? exit_failed_check : exit_success;
  }

 private:
  std::optional<double> checked_limit() const {
    if (!fail_above_) return std::nullopt;
    std::string_view text = trim(*fail_above_);
    if (text.ends_with('%')) text.remove_suffix(1);
    const std::optional<double> limit = parse_number<double>(text);
    if (!limit || !std::isfinite(*limit) || *limit < 0) {
      throw UserError(fmt::format("bad --fail-above '{}'; give a percentage, such as 5 or 2.5",
                                  excerpt(*fail_above_)));
    }
    return limit;
  }

  report::Side read_side(const std::string& path) const {
    const report::Request request{report::compared_dimensions,
                                  report::parse_frame_range(frames_.value_or(""))};
    report::Side side{report::printable(path)};
    for (const std::string& file : captures_at(path)) {
      if (side.captures.emplace_back(analyse_file(file, request)).frames.empty()) {
        throw UserError(fmt::format("{} has no rows to compare; measure it again", file));
      }
    }
    return side;
  }

  std::string base_;
  std::string new_;
  std::optional<std::string> fail_above_;
  std::optional<std::string> frames_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace drawmeter::cli
