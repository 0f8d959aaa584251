// drawmeter run
#include <fmt/core.h>

#include "base/os/file.h"
#include "base/os/subprocess.h"
#include "base/text.h"
#include "cli/captures.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/installation.h"
#include "cli/launch.h"
#include "cli/lost_events.h"
#include "config/environment.h"
#include "report/common/text.h"
#include "report/common/user_error.h"
#include "report/read/sidecar.h"
#include "report/write/text_report.h"

namespace drawmeter::cli {
namespace {

// As the user would type it.
std::string short_path(const std::string& path) {
  const std::string here = absolute_path("./");
  return path.starts_with(here) ? path.substr(here.size()) : path;
}

std::string as_argument(const std::string& path) {
  return report::shell_quoted(path.starts_with('-') ? "./" + path : path);
}

void tell_of_writer(const std::string& path, const os::ExitStatus& status) {
  const auto sidecar = report::read_sidecar(path).sidecar.value_or(report::Sidecar{.program = "?"});
  // In a sandbox it has a pid that means nothing here.
  const bool has_our_pids = std::ranges::count(status.left_running, static_cast<int>(sidecar.pid),
                                               &os::RunningProcess::pid) > 0;
  print_message(fmt::format(
      "'{}'{} still runs, and writes {}; watch it with `drawmeter top {}`, or wait for it "
      "next time with `drawmeter run --wait`",
      sidecar.program, has_our_pids ? fmt::format(" (pid {})", sidecar.pid) : "", short_path(path),
      as_argument(short_path(path))));
}

void summarise(const ListedCapture& capture, const Options& options, const os::ExitStatus& status) {
  const std::optional<std::string> found = present_path(capture);
  const std::string path = short_path(found.value_or(capture.path));
  if (!found) {
    return print_message(
        fmt::format("the capture {} is lost: it was moved or removed while the program ran", path));
  }
  if (is_being_written(*found)) return tell_of_writer(*found, status);
  if (options.quiet) return;
  if (options.cpu) return print_message(fmt::format("the log is in {}", path));
  try {
    const report::Analysis analysis = analyse_file(path, {report::report_dimensions});
    const report::TextRequest request{.top = 3, .screen = screen_of(stderr)};
    print_to_stderr(fmt::format("\n{}\n", report::text_report(analysis, request)));
    print_message(fmt::format("for more: `drawmeter report {}`, also with `--html report.html`",
                              as_argument(path)));
  } catch (const UserError& error) {
    print_message(error.what());
  }
}

// These outlive many a program, and are never the game.
bool is_service(const os::RunningProcess& process) {
  const std::string name = Program::name_from(process.first_argument);
  return name.starts_with("wineserver") || name.find("dbus-") != name.npos ||
         lower_case(process.first_argument).starts_with("c:\\windows\\");
}

std::string names_of(const std::vector<os::RunningProcess>& processes) {
  constexpr size_t most = 4;
  std::string names;
  for (const os::RunningProcess& one :
       std::span(processes).first(std::min(most, processes.size()))) {
    const std::string name = report::printable(Program::name_from(one.first_argument));
    report::append_part(names, ", ", fmt::format("'{}' (pid {})", name, one.pid));
  }
  return processes.size() > most ? fmt::format("{} and {} more", names, processes.size() - most)
                                 : names;
}

// They have not drawn yet.
void tell_of_rest(const std::vector<os::RunningProcess>& rest, const Options& options,
                  bool has_captures) {
  std::string path = options.file;
  if (rest.size() == 1) {
    path = expand_placeholders(path, {Program::name_from(rest[0].first_argument), rest[0].pid});
  }
  if (!is_special_file(path) && os::file_info(path).value_or({}).size > 0) {
    path = tagged_path(path, rest.size() == 1 ? std::to_string(rest[0].pid) : "PID");
  }
  print_message(fmt::format(
      "{}the program left {} running, whose capture, if any, will be {}; wait for it next time "
      "with `drawmeter run --wait`",
      has_captures ? "" : "no capture yet: ", names_of(rest), short_path(path)));
}

// Its arguments are the run's list, and the stale capture's path and time.
const os::Job tidy_run("tidy-run", [](const os::Job::Arguments& arguments) {
  os::remove_file(arguments.at(0));
  return StaleCapture(arguments.at(1), std::stoull(arguments.at(2))).move_away().value_or("");
});

class RunCommand final : public Command {
 public:
  Usage usage() override {
    return {.summary =
                "Measure a program, and print the top of its report\n"
                "The program and its arguments come last, after --.",
            .arguments =
                {{"-o,--output", &output_, "FILE",
                  "the capture; %n is the program's name, %p its pid (default: %n.csv)"},
                 {"-s,--set", &settings_, "OPTIONS",
                  "what to measure, as in rt,start=100,count=50; `-s help` lists the options"},
                 {"--wait", &wait_, "",
                  "also wait for what the program leaves running, as a launcher does its game"}},
            .examples =
                "Examples:\n"
                "  drawmeter run -- vkcube --c 300\n"
                "  drawmeter run -o slow.csv -s isolate,start=100,count=20 -- ./game --level 3",
            .rest = &command_};
  }

  int run() override {
    check_not_privileged();
    Options options = checked_options(settings_);
    if (output_) options.file = *output_ == "-" ? "/dev/stdout" : *output_;
    if (options.help) {
      print(options_help());
      return exit_success;
    }
    check_command(command_, "run");
    const bool has_default_name = options.file.empty();
    options.file = absolute_path(has_default_name ? "%n.csv" : options.file, true);
    check_writable(options.file);
    return os::exit_like(measure(options, has_default_name));
  }

 private:
  // We may die of the program's signal afterwards, which runs no destructor.
  os::ExitStatus measure(const Options& options, bool has_default_name) const {
    const std::vector<std::string> command = prepare_launch(options, command_);
    const ScopedRunList list(options.file, has_default_name);
    const StaleCapture stale(
        has_default_name
            ? ""
            : expand_placeholders(options.file,
                                  {Program::name_from(os::first_argument_of(command_[0]))}));
    const os::Janitor janitor(tidy_run,
                              {list.path(), stale.path(), std::to_string(stale.written_ns())});
    const LostEvents lost_events;
    os::ExitStatus status = os::run_program(command, [&](const auto& rest) {
      if (wait_ && !options.quiet) print_message("waiting for " + names_of(rest));
      return wait_;
    });
    lost_events.count(list, options, status);

    const std::vector<ListedCapture> captures = list.captures();
    const bool is_rewritten = std::ranges::count(captures, stale.path(), &ListedCapture::path) > 0;
    if (const auto aside = is_rewritten ? std::nullopt : stale.move_away()) {
      print_message(fmt::format("{} was from an earlier run, and is now {}",
                                short_path(stale.path()), short_path(*aside)));
    }
    print_outcome(options, status, list);
    return status;
  }

  void print_outcome(const Options& options, const os::ExitStatus& status,
                     const ScopedRunList& list) const {
    if (status.start_error) return print_start_error(command_, *status.start_error);
    const std::vector<ListedCapture> captures = list.captures();
    bool has_writer = false;
    for (const ListedCapture& capture : captures) {
      has_writer |= is_being_written(capture.path);
      summarise(capture, options, status);
    }
    std::vector<os::RunningProcess> rest = status.left_running;
    std::erase_if(rest, is_service);
    if (!rest.empty() && !has_writer) tell_of_rest(rest, options, !captures.empty());
    const auto is_cause = [](const RunNote& note) {
      return note.kind == RunNote::Kind::obstacle || note.kind == RunNote::Kind::other_name;
    };
    if (!rest.empty() && std::ranges::none_of(list.notes(), is_cause)) return;
    if (!captures.empty() || is_special_file(options.file)) return;
    if (!list.is_open()) {
      return print_message(
          "the program removed our list of its captures; if it left any, open them with "
          "`drawmeter report FILE`");
    }
    print_message("nothing was measured: " + why_nothing_measured(options, status, list.notes()));
  }

  std::optional<std::string> output_;
  std::optional<std::string> settings_;
  bool wait_ = false;
  std::vector<std::string> command_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace drawmeter::cli
