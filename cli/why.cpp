// drawmeter why
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/os/standalone.h"
#include "base/paths.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/installation.h"
#include "cli/launch.h"
#include "cli/temp_folder.h"
#include "cli/trial_run.h"
#include "report/common/text.h"
#include "report/common/user_error.h"
#include "report/live/dashboard.h"
#include "report/write/why_report.h"

namespace drawmeter::cli {
namespace {

using report::Experiment;

constexpr report::FrameRange default_frames{10, 29};
constexpr int least_rounds = 2, most_rounds = 5;
constexpr size_t default_top = 5;
constexpr uint64_t no_end = uint64_t{1} << 60;  // The options take no larger number.

// Thrown so that the folder is removed before we die of the signal.
struct Interrupted {};

class WhyCommand final : public Command {
 public:
  Usage usage() override {
    return {
        .summary =
            "Find out by experiment what makes the costliest draws slow\n"
            "The program comes last, after --. It is run several times, with a changed "
            "picture in some.",
        .arguments = {{"--frames", &frames_text_, "A-B", "the frames to judge (default: 10-29)"},
                      {"--top", &top_text_, "N", "how many draws; 0 for all (default: 5)"},
                      {"--json", &json_, "", "print JSON (default: with every draw)"},
                      {"-s,--set", &settings_, "OPTIONS",
                       "what to measure: process, boundary, nogl, novk or buffer_size"}},
        .examples =
            "Examples:\n"
            "  drawmeter why -- vkcube\n"
            "  drawmeter why --frames 600-619 --json -- ./game --replay level3",
        .rest = &command_};
  }

  int run() override {
    check_command(command_, "why");
    check_not_privileged();
    const size_t top = lines_in(top_text_, json_ ? SIZE_MAX : default_top);
    frames_ = frames_text_ ? report::parse_frame_range(*frames_text_) : default_frames;
    options_ = trial_options();
    os::catch_all_interrupts();
    try {
      return investigate(top);
    } catch (const Interrupted&) {
      const int signal = os::interrupting_signal();
      return os::exit_like({.code = 128 + signal, .signal = signal});
    }
  }

 private:
  Options trial_options() const {
    const Options given = checked_options(settings_.value_or(""));
    Options options{.buffer_size = given.buffer_size,
                    .nogl = given.nogl,
                    .novk = given.novk,
                    .boundary = given.boundary,
                    .frame_length = given.frame_length,
                    .process = given.process};
    if (options != given) {
      throw UserError(
          "why chooses its own options; -s takes only process, boundary, nogl, novk and "
          "buffer_size, and --frames chooses the frames");
    }
    options.isolate = options.nocalls = options.quiet = true;
    for (const std::string_view counter : report::trial_counters)
      report::append_part(options.counters, "+", counter);
    if (frames_text_) options.start = std::min(frames_.first, no_end);
    return options;
  }

  int investigate(size_t top) {
    const TempFolder folder("why");
    if (const std::optional<int> failure = run_first(folder.path)) return *failure;
    report::Experiments experiments = first_look();
    std::vector<report::Diagnosis> diagnoses = report::diagnose(experiments);
    const bool draws = !std::ranges::all_of(experiments.subjects, &report::Subject::is_dispatch);
    const bool samples =
        std::ranges::any_of(diagnoses, [](const auto& one) { return one.texture_reads != 0; });
    for (int round = 1; round <= most_rounds; ++round) {
      if (round > 1) run_another(Experiment::plain, folder.path);
      if (draws) run_another(Experiment::pixels, folder.path);
      if (samples) run_another(Experiment::textures, folder.path);
      if (round < least_rounds) continue;
      experiments = report::match_runs(runs_, frames_);
      diagnoses = report::diagnose(experiments);
      if (!needs_more_runs(experiments, diagnoses)) break;
    }
    experiments.warnings.insert(experiments.warnings.end(), warnings_.begin(), warnings_.end());
    print(json_ ? report::why_json(experiments, diagnoses, top)
                : report::why_text(experiments, diagnoses, top, screen_of(stdout)));
    return exit_success;
  }

  static bool needs_more_runs(const report::Experiments& experiments,
                              std::span<const report::Diagnosis> diagnoses) {
    const double notable_ns = 0.05 * experiments.frame_ns();
    return std::ranges::any_of(diagnoses, [&](const report::Diagnosis& one) {
      return one.needs_more_runs && one.subject->plain().usual_ns >= notable_ns;
    });
  }

  // Settles the frames. Returns the exit status if the program cannot be started.
  std::optional<int> run_first(const std::string& folder) {
    Options options = options_;
    const TrialResult result = run_once(Experiment::plain, options, folder);
    if (result.status && result.status->start_error) {
      print_start_error(command_, *result.status->start_error);
      return result.status->code;
    }
    if (!result.last_frame) {
      print_last_output(result.output);
      if (options.start == 0U) options.start.reset();
      throw UserError(
          "nothing was measured: " +
          why_nothing_measured(options, result.status.value_or(os::ExitStatus{}), result.notes));
    }
    if (*result.last_frame >= frames_.last) return std::nullopt;
    if (frames_text_ && frames_.last != UINT64_MAX)
      warnings_.push_back(
          fmt::format("The program drew nothing after frame {}.", *result.last_frame));
    frames_.last = *result.last_frame;
    if (!frames_text_) frames_.first = std::min(frames_.first, (frames_.last + 1) / 3);
    return std::nullopt;
  }

  report::Experiments first_look() {
    report::Experiments experiments = report::match_runs(runs_, frames_);
    if (experiments.subjects.empty() && !frames_text_) {
      frames_.first = 0;
      experiments = report::match_runs(runs_, frames_);
    }
    if (!experiments.subjects.empty()) return experiments;
    throw UserError(
        fmt::format("frames {}-{} have no draw or dispatch; choose others with --frames, going by "
                    "`drawmeter report --by frame`",
                    frames_.first, frames_.last));
  }

  void run_another(Experiment experiment, const std::string& folder) {
    Options options = options_;
    options.overrides = {.pixels = experiment == Experiment::pixels,
                         .textures = experiment == Experiment::textures};
    const TrialResult result = run_once(experiment, options, folder);
    for (const std::string& line : report::output_lines(result.output)) {
      constexpr std::string_view prefix = "drawmeter: ";
      if (line.starts_with("drawmeter: override")) warn(line.substr(prefix.size()) + '.');
    }
    if (result.status && result.status->code != 0 && result.last_frame < frames_.last) {
      warn(fmt::format("The program failed with status {} {}.", result.status->code,
                       options.overrides.any() ? "under override=" + options.overrides.text()
                                               : "in a plain run"));
    }
  }

  TrialResult run_once(Experiment experiment, const Options& options, const std::string& folder) {
    print_message(
        fmt::format("run {}: {}", runs_.size() + 1,
                    options.overrides.any() ? "override=" + options.overrides.text() : "plain"));
    const TrialPlan plan{options, fmt::format("{}/{}", folder, runs_.size() + 1),
                         std::min(frames_.last, no_end), runs_.empty() && !frames_text_,
                         runs_.empty()};
    std::filesystem::create_directory(as_path(plan.folder));
    TrialResult result = run_trial(command_, plan);
    if (os::was_interrupted()) throw Interrupted();
    runs_.push_back({experiment, result.capture});
    return result;
  }

  void warn(const std::string& text) {
    if (std::ranges::count(warnings_, text) == 0) warnings_.push_back(text);
  }

  std::optional<std::string> frames_text_;
  std::optional<std::string> top_text_;
  std::optional<std::string> settings_;
  bool json_ = false;
  std::vector<std::string> command_;

  Options options_;
  report::FrameRange frames_;
  std::vector<report::TrialRun> runs_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::unique_ptr<Command> make_why_command() { return std::make_unique<WhyCommand>(); }

}  // namespace drawmeter::cli
