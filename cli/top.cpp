// drawmeter top
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "base/os/background_program.h"
#include "base/os/process.h"
#include "base/os/standalone.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/captures.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/flatpak.h"
#include "cli/installation.h"
#include "cli/launch.h"
#include "cli/output_file.h"
#include "report/common/text.h"
#include "report/common/user_error.h"
#include "report/live/dashboard.h"
#include "report/write/json_report.h"
#include "report/write/text_report.h"

namespace drawmeter::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::chrono::nanoseconds time_argument(const std::string& text, std::string_view name) {
  const auto time = parse_time(trim(text));
  if (time && *time >= 10ms && *time <= 1h) return *time;
  throw UserError(fmt::format("bad {} '{}'; give a time from 10ms to 3600s with its unit, as in 2s",
                              name, excerpt(text)));
}

// Strings hold no line break, so all are layout.
std::string on_one_line(std::string_view json) {
  std::string line;
  while (!json.empty()) line += trim(report::take_line(json));
  return line + '\n';
}

// Returns what to tell the user.
std::string save_last_seconds(const report::Snapshot& snapshot) {
  std::string name = snapshot.window.sidecar ? snapshot.window.sidecar->program : "";
  std::erase_if(name, [](unsigned char c) { return !std::isalnum(c) && c != '_'; });
  std::string path;
  for (int number = 1; path.empty() || os::link_info(path); ++number)
    path = fmt::format("{}-{}.csv", name.empty() ? "top" : name.substr(0, 20), number);
  const report::Excerpt last = snapshot.recent.last(report::saved_ns, /*lead_in=*/false);
  try {
    for (const auto& [ending, text] : {std::pair(calls_extension, &last.text.calls),
                                       {".json", &last.text.sidecar},
                                       {"", &last.text.rows}}) {
      const std::string file_path = path + std::string(ending);
      // What an earlier capture left must not pass for this one's.
      os::remove_file(file_path);
      if (text->empty()) continue;
      OutputFile file(file_path, "");
      file.write(*text);
      file.finish();
    }
  } catch (const UserError& error) {
    return error.error.reason + "; start top in a folder that you can write to";
  }
  return fmt::format("Saved {:.1f} s: drawmeter report {}", last.ns / 1e9, path);
}

class TopCommand final : public Command {
 public:
  Usage usage() override {
    return {
        .summary =
            "Watch a program's frames, stutters and costliest work as it runs\n"
            "Give the program last, after --, or else a capture that is being written.",
        .arguments =
            {{"FILE", &file_, "", "a capture that is being written: CSV or .zst"},
             {"-s,--set", &settings_, "OPTIONS", "what to measure, as for run"},
             {"--window", &window_text_, "TIME", "the figures are of the last TIME (default: 2s)"},
             {"--interval", &interval_text_, "TIME", "how often they are renewed (default: 500ms)"},
             {"--by", &by_, "WHAT", "the table: pass, shader, label or draw (default: pass)",
              "pass shader label draw"},
             {"--json", &json_, "", "no screen, but a line of report's JSON each time"}},
        .examples =
            "Examples:\n"
            "  drawmeter top -- vkcube\n"
            "  drawmeter top game.csv.zst\n"
            "  drawmeter top --json --interval 1s -s rt -- ./game",
        .rest = &command_};
  }

  int run() override {
    window_ = time_argument(window_text_.value_or("2s"), "--window");
    interval_ = time_argument(interval_text_.value_or("500ms"), "--interval");
    const report::Dimension by = dimension();
    // By time, so that the window holds detailed frames however slow the program is.
    options_ = checked_options(file_ ? settings_.value_or("") : settings_, {.every_time = 100ms});
    if (options_.help) {
      print(options_help());
      return exit_success;
    }
    file_ ? check_file(*file_) : check_program();
    os::catch_all_interrupts();
    try {
      json_ ? print_lines(by) : show_screen(by);
    } catch (const std::exception&) {
      // Once our reader has gone, there is nobody to tell.
      if (!os::was_interrupted()) {
        end_program();
        throw;
      }
    }
    return finish();
  }

 private:
  report::Dimension dimension() const {
    for (const report::Dimension one : report::overview_dimensions) {
      if (name_of(one) == lower_case(by_.value_or("pass"))) return one;
    }
    throw UserError(fmt::format("bad --by '{}'; choose pass, shader, label or draw",
                                excerpt(by_.value_or(""))));
  }

  void check_file(const std::string& path) {
    if (!command_.empty()) throw UserError("give a capture or a program, not both");
    if (path == "-") throw UserError("top cannot follow a pipe; give the capture's own path");
    const std::string for_program =
        fmt::format("to start a program: `drawmeter top -- {}`", report::shell_quoted(path));
    if (settings_) throw UserError("-s cannot change a capture; " + for_program);
    // A program that was started just now has yet to draw.
    for (const auto end = Clock::now() + 3s; !os::file_info(path) && Clock::now() < end;)
      std::this_thread::sleep_for(50ms);
    const Result<os::FileInfo> info = os::file_info(path);
    if (!info) throw UserError(info.error().during("cannot read " + path, for_program));
    if (info->kind != os::FileInfo::Kind::regular)
      throw UserError(path + " is not a regular file; give the capture's own path");
    const std::string start = os::read_file(path, 4).value_or("");
    if (start == "\177ELF" || start.starts_with("MZ"))
      throw UserError(fmt::format("{} is not a capture; {}", path, for_program));
    watch_.emplace(path, path, window_.count());
  }

  void check_program() {
    check_command(command_, "top");
    check_not_privileged();
    if (options_.cpu) throw UserError("`cpu` gives no GPU times to show; leave it out");
    if (settings_ && !options_.file.empty()) {
      throw UserError(
          "top writes no capture; to keep one, start `drawmeter run -o FILE -- PROGRAM` and then "
          "`drawmeter top FILE`");
    }
  }

  void start_program() {
    watch_.reset();
    program_.reset();
    const std::string folder = make_keeper_folder(starts_flatpak(command_));
    options_.file = as_pattern(folder) + "/%p.csv";
    options_.quiet = true;
    std::vector<std::string> command;
    try {
      list_.reset();
      command = prepare_launch(options_, command_);
      list_.emplace(options_.file, /*keep_former=*/false);
    } catch (const UserError&) {
      std::error_code ignored;
      std::filesystem::remove(as_path(folder), ignored);
      throw;
    }
    program_.emplace(command, folder, /*hides_output=*/!json_);
  }

  // Returns false if it goes on.
  bool end_program() {
    if (!program_) return true;
    program_->ask_to_end();
    return program_->status(3s).has_value();
  }

  // Each process has a capture. We stay with one while it draws, and then take the latest.
  void choose_capture(const std::string& folder) {
    if (watch_ && watch_->idle_ns() < 1e9) return;
    std::pair<uint64_t, std::string> latest;
    for (const std::string& name : os::names_in(folder).value_or({})) {
      const std::string path = fmt::format("{}/{}", folder, name);
      if (name.ends_with(".csv"))
        latest = std::max(latest, {os::written_ns(path).value_or(0), path});
    }
    if (latest.second.empty() || (watch_ && watch_->path() == latest.second)) return;
    watch_.emplace(latest.second, "pid " + as_text(as_path(latest.second).stem()), window_.count());
  }

  // Reads what is new. Returns whether it is time to show it.
  bool read() {
    const bool has_ended =
        program_ ? program_->status().has_value() : watch_ && watch_->has_ended();
    const auto now = Clock::now();
    const bool is_due = now >= due_ || (has_ended && !is_over_);
    // What waits for longer than a few seconds is freed.
    if (is_over_ || (!is_due && now < last_read_ + 1s)) return false;
    last_read_ = now;
    if (program_) choose_capture(program_->folder());
    if (file_ && watch_ && watch_->was_replaced()) watch_.emplace(*file_, *file_, window_.count());
    is_behind_ = watch_ && !watch_->read(has_ended);
    if (is_behind_ || !is_due) return false;
    is_over_ = has_ended;
    due_ = now < due_ + interval_ / 2 ? due_ + interval_ : now + interval_;
    return true;
  }

  std::chrono::milliseconds pause() const {
    if (is_over_) return 100ms;
    return std::clamp(std::chrono::ceil<std::chrono::milliseconds>(due_ - Clock::now()), 0ms,
                      100ms);
  }

  std::optional<report::Snapshot> snapshot(const std::vector<report::Dimension>& dimensions) {
    auto taken = watch_ ? watch_->snapshot(dimensions, /*with_moment=*/!json_) : std::nullopt;
    has_seen_frames_ |= taken.has_value();
    return taken;
  }

  void print_lines(report::Dimension by) {
    if (!watch_) start_program();
    while (!is_over_ && !os::was_interrupted()) {
      std::this_thread::sleep_for(pause());
      if (const auto taken = read() ? snapshot({by}) : std::nullopt)
        print(on_one_line(report::json_report(taken->window, by, SIZE_MAX)));
    }
  }

  void show_screen(report::Dimension by) {
    auto opened = os::Terminal::open();
    if (!opened) throw UserError(opened.error().text() + ", or add --json");
    os::Terminal& terminal = **opened;
    if (!watch_) start_program();
    std::function<std::string()> output;
    if (program_) output = [this] { return program_ ? program_->output() : ""; };
    report::Dashboard dashboard(by, output);
    int key = os::key::resize;
    while (!os::was_interrupted() && key != os::key::closed) {
      const bool is_new = read();
      if (is_new || (is_over_ && key != os::key::none))
        dashboard.show(snapshot(report::overview_dimensions));
      if (is_over_ && !dashboard.is_paused()) break;
      if (is_new && is_over_)
        dashboard.say("The program has ended. Press s to save, or q to quit.");
      if (is_new || is_behind_ || key != os::key::none)
        terminal.draw(dashboard.render(terminal.display(), waiting_text()));
      key = terminal.read_key(pause());
      const bool is_pressed = key != os::key::none && key != os::key::resize;
      if (is_pressed && !obey(key, dashboard)) break;
    }
    if (!is_over_ || !dashboard.shown()) return;
    last_screen_ = dashboard.render(terminal.display(), "");
    last_screen_.pop_back();
    while (!last_screen_.empty() && last_screen_.back().empty()) last_screen_.pop_back();
  }

  std::string waiting_text() const {
    if (is_behind_) return "Reading up to the end of the capture...";
    return program_ ? "Waiting for the program's first frames. Press l for its output."
                    : "Waiting for the capture's first frames.";
  }

  // Returns false to quit.
  bool obey(int key, report::Dashboard& dashboard) {
    using Action = report::Dashboard::Action;
    if (std::exchange(asks_for_mode_, false)) {
      change_mode(key, dashboard);
      return true;
    }
    const Action action = dashboard.press(key);
    if (action == Action::save) {
      const auto& shown = dashboard.shown();
      dashboard.say(shown ? save_last_seconds(*shown) : "There is no frame to save yet.");
    } else if (action == Action::change_mode) {
      asks_for_mode_ = program_.has_value();
      dashboard.say(program_
                        ? "Restart the program in mode 1:draw 2:shader 3:rt 4:batch 5:frame? Esc:no"
                        : "A capture's mode is set when its program starts: drawmeter run -s MODE");
    }
    return action != Action::quit;
  }

  // Stamps go into command buffers as they are recorded, so a process has one mode.
  void change_mode(int key, report::Dashboard& dashboard) {
    dashboard.say("");
    if (key < '1' || key > '5') return;
    Options wanted = options_;
    wanted.mode = static_cast<Mode>(key - '1');
    if (const auto parsed = parse_options(to_string(wanted)); !parsed)
      return dashboard.say(parsed.error().text());
    if (!end_program()) return dashboard.say("The program did not end when asked to.");
    options_ = wanted;
    is_over_ = false;
    if (dashboard.is_paused()) dashboard.press('p');
    dashboard.forget_baseline();
    dashboard.show(std::nullopt);
    start_program();
  }

  // The terminal is as it was.
  int finish() {
    for (const os::Line& line : last_screen_) {
      std::string text;
      for (const os::Span& span : line) text += span.text;
      print(text + '\n');
    }
    if (is_over_ && file_ && !has_seen_frames_) {
      throw UserError(
          fmt::format("{} has no whole frame, and is not being written; see `drawmeter report {}`",
                      *file_, report::shell_quoted(*file_)));
    }
    const int signal = os::interrupting_signal();
    os::ExitStatus status{.code = signal == 0 ? exit_success : 128 + signal, .signal = signal};
    if (program_) {
      if (const auto& own = program_->status(); own && is_over_) status = *own;
      if (!end_program()) print_message("the program was asked to end, but goes on");
      print_last_output(program_->output());
      program_.reset();  // We may die of a signal, which runs no destructor.
      if (status.start_error) {
        print_start_error(command_, *status.start_error);
      } else if (is_over_ && !has_seen_frames_) {
        print_message("nothing was shown: " +
                      (watch_ ? "the program ended within its first frame"
                              : why_nothing_measured(options_, status, list_->notes())));
      }
    }
    return os::exit_like(status);
  }

  std::optional<std::string> file_;
  std::optional<std::string> settings_;
  std::optional<std::string> window_text_;
  std::optional<std::string> interval_text_;
  std::optional<std::string> by_;
  bool json_ = false;
  std::vector<std::string> command_;

  std::chrono::nanoseconds window_{};
  std::chrono::nanoseconds interval_{};
  Options options_;
  std::optional<ScopedRunList> list_;
  std::optional<os::BackgroundProgram> program_;
  std::optional<report::Watch> watch_;
  Clock::time_point due_;
  Clock::time_point last_read_;
  bool is_behind_ = false;
  bool is_over_ = false;  // The program has ended, and all that it wrote has been read.
  bool has_seen_frames_ = false;
  bool asks_for_mode_ = false;
  std::vector<os::Line> last_screen_;
};

}  // namespace

std::unique_ptr<Command> make_top_command() { return std::make_unique<TopCommand>(); }

}  // namespace drawmeter::cli
