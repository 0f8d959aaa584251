// drawmeter run
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "cli/captures.h"
#include "cli/child.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/installation.h"
#include "config/environment.h"
#include "config/options.h"
#include "report/error.h"
#include "report/text_report.h"

namespace drawmeter::cli {
namespace {

// As the user would type it.
std::string short_path(const std::string& path) {
  const std::string here = absolute_path("./");
  return path.starts_with(here) ? path.substr(here.size()) : path;
}

void summarise(const ListedCapture& capture, const Options& options) {
  const std::optional<std::string> found = present_path(capture);
  const std::string path = short_path(found.value_or(capture.path));
  if (!found) return say(fmt::format("{} was written, but has been moved or removed", path));
  if (options.cpu) return say(fmt::format("the log is in {}", path));
  try {
    const report::Analysis analysis = analyse_file(path, {report::overview_dimensions});
    const report::TextRequest request{.top = 3, .screen = screen_of(STDERR_FILENO)};
    print_to_stderr(fmt::format("\n{}\n", report::text_report(analysis, request)));
    say(fmt::format("for more: `drawmeter report {}`, also with `--html report.html`", path));
  } catch (const report::Refusal& refusal) {
    say(refusal.what());
  }
}

std::string why_nothing(const Options& options, const Ending& ending) {
  if (is_disabled()) return "DRAWMETER_DISABLE is set; unset it";
  if (!options.process.empty()) {
    return fmt::format("check that the program which draws is named '{}'", options.process);
  }
  if (!options.control.empty()) {
    return fmt::format("while the program runs, start a capture with `echo 5 > {}`",
                       options.control);
  }
  if (options.start) return fmt::format("check that the program reaches frame {}", *options.start);
  if (ending.status != 0) return "the program failed before it drew; check that it runs by itself";
  if (const std::string library = installation().gl_library; access(library.c_str(), R_OK) != 0) {
    return fmt::format("GL needs {}, which is missing; build or install it all", library);
  }
  return "the program gave Vulkan or GL no work. If it hands over to a launcher that is already "
         "running, or to a sandbox, put `drawmeter run --` before the real program; "
         "VK_LOADER_DEBUG=layer shows whether the layer is loaded. A program that is set-uid or "
         "has file capabilities is never measured";
}

// A pipe or a device gets rows, but leaves nothing to report on.
bool is_special_file(const std::string& path) {
  struct stat status {};
  return path.starts_with("/dev/std") ||
         (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode));
}

class RunCommand final : public Command {
 public:
  Usage usage() override {
    return {.summary =
                "Measure a program, and print the top of its report\n"
                "The program and its arguments come last, after --.",
            .arguments = {{"-o,--output", &output_, "FILE",
                           "the capture; %n is the program's name, %p its pid (default: %n.csv)"},
                          {"-s,--set", &settings_, "OPTIONS",
                           "what to measure, as in rt,start=100,count=50; `-s help` lists all"}},
            .examples =
                "Examples:\n"
                "  drawmeter run -- vkcube --c 300\n"
                "  drawmeter run -o slow.csv -s isolate,start=100,count=20 -- ./game --level 3",
            .rest = &command_};
  }

  int run() override {
    refuse_if_privileged();
    Options options = checked_options();
    if (options.help) {
      print(options_help());
      return exit_fine;
    }
    check_command();
    const bool has_default_name = options.file.empty();
    options.file = absolute_path(has_default_name ? "%n.csv" : options.file, true);
    options.control = absolute_path(options.control);
    options.shaders = absolute_path(options.shaders);
    options.metrics = absolute_path(options.metrics);
    check_writable(options.file);
    switch_layers_on(to_string(options));

    std::optional<OpenRunList> list(std::in_place, options.file, has_default_name);
    const Ending ending = run_child(command_);
    const std::vector<ListedCapture> captures = list->captures();
    const bool has_lost_list = access(list->path().c_str(), F_OK) != 0;
    list.reset();  // We may die of the program's signal, which runs no destructor.
    if (has_lost_list) {
      say("the program removed our list of its captures; open them with `drawmeter report FILE`");
    } else {
      tell_outcome(options, ending, captures);
    }
    return end_likewise(ending);
  }

 private:
  Options checked_options() const {
    ParsedOptions parsed = parse_options(settings_.value_or(variable("DRAWMETER")));
    if (!parsed.error.empty()) throw report::Refusal(parsed.error);
    for (const std::string& warning : parsed.warnings) say(warning);
    if (output_) parsed.options.file = *output_ == "-" ? "/dev/stdout" : *output_;
    return parsed.options;
  }

  void check_command() {
    if (!command_.empty() && command_.front() == "--") {
      command_.erase(command_.begin());
    } else if (!command_.empty() && command_.front().starts_with('-')) {
      throw report::Refusal(
          fmt::format("unknown option '{}'; measuring options go in -s, as in "
                      "`drawmeter run -s isolate -- PROGRAM`",
                      command_.front()));
    }
    if (command_.empty()) {
      throw report::Refusal("no program to run; name one, as in `drawmeter run -- vkcube`");
    }
  }

  void tell_outcome(const Options& options, const Ending& ending,
                    const std::vector<ListedCapture>& captures) const {
    if (ending.start_error != 0) {
      return say(fmt::format("cannot run '{}': {}; check its path and permissions",
                             command_.front(), std::strerror(ending.start_error)));
    }
    if (captures.empty() && !is_special_file(options.file)) {
      return say("nothing was measured: " + why_nothing(options, ending));
    }
    if (options.quiet) return;
    for (const ListedCapture& capture : captures) summarise(capture, options);
  }

  std::optional<std::string> output_;
  std::optional<std::string> settings_;
  std::vector<std::string> command_;
};

}  // namespace

Command& run_command() {
  static RunCommand command;
  return command;
}

}  // namespace drawmeter::cli
