// drawmeter doctor. Its own process never opens a driver.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "cli/apart.h"
#include "cli/checks.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/installation.h"
#include "config/environment.h"
#include "config/options.h"
#include "config/text.h"
#include "report/error.h"
#include "report/text.h"

namespace drawmeter::cli {
namespace {

constexpr std::string_view exercise_prefix = "events run: ";

class ScratchFolder {
 public:
  ScratchFolder() {
    for (const std::string& place : {variable("TMPDIR", "/tmp"), std::string("/tmp")}) {
      path = place + "/drawmeter-doctor.XXXXXX";
      // To the option `file`, a percent sign begins a placeholder.
      if (path.find('%') == path.npos && mkdtemp(path.data())) return;
    }
    throw report::Refusal(
        fmt::format("cannot make a temporary folder: {}; set TMPDIR", std::strerror(errno)));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::string path;
};

bool has_fault(const Checks& checks) {
  return std::any_of(checks.begin(), checks.end(),
                     [](const Check& check) { return check.verdict == Check::Verdict::fault; });
}

void show(const Checks& checks) {
  using report::Ink;
  const report::Screen screen = screen_of(STDOUT_FILENO);
  const std::string indent(8, ' ');
  for (const auto& [verdict, text] : checks) {
    if (verdict == Check::Verdict::heading) {
      print(screen.paragraph(Ink::bold, report::printable(text)));
      continue;
    }
    const std::string word = verdict == Check::Verdict::fine     ? screen.paint(Ink::green, "ok  ")
                             : verdict == Check::Verdict::advice ? screen.paint(Ink::yellow, "note")
                                                                 : screen.paint(Ink::red, "FAIL");
    report::Screen rest = screen;
    if (rest.width > 4 * indent.size()) rest.width -= indent.size();
    print(
        fmt::format("  {}  {}", word, rest.paragraph(Ink::plain, report::printable(text), indent)));
  }
}

// A Vulkan device's number, or nothing for GL.
using DeviceChoice = std::optional<size_t>;

class DoctorCommand final : public Command {
 public:
  Usage usage() override {
    return {.summary =
                "Check that drawmeter can measure here, and say what to mend\n"
                "It needs no display, and fails only if the layer is missing or cannot measure.",
            .arguments = {{"--timeout", &timeout_text_, "T",
                           "how long a driver may take for a step (default: 10s)"},
                          {"--exercise", &exercise_, "DEVICE",
                           "only run the work that is measured, on gl or Vulkan device 0, 1, ..."}},
            .examples =
                "Examples:\n  drawmeter doctor\n"
                "  drawmeter run -- drawmeter doctor --exercise 0"};
  }

  int run() override {
    refuse_if_privileged();
    if (exercise_) return exercise(*exercise_);
    const auto timeout = parse_time(timeout_text_.value_or("10s"));
    if (!timeout) throw report::Refusal("bad --timeout; give a time with us, ms or s, as in 30s");
    timeout_ = *timeout;

    installed_ = examine_installation();
    const std::optional<size_t> vulkan_devices = count_vulkan_devices();
    size_t vulkan_measured = 0;
    for (size_t index = 0; index < vulkan_devices.value_or(0); ++index)
      vulkan_measured += examine(index);
    const bool gl_measured = examine(std::nullopt);

    const bool passes = vulkan_measured > 0 || (vulkan_devices == 0 && gl_measured);
    print(!installed_   ? "\ndrawmeter cannot measure until the installation is mended.\n"
          : passes      ? "\ndrawmeter can measure here.\n"
          : gl_measured ? "\ndrawmeter can measure GL here, but not Vulkan.\n"
                        : "\ndrawmeter cannot measure here.\n");
    return passes ? exit_fine : exit_failed_check;
  }

 private:
  static int exercise(const std::string& device) {
    const DeviceChoice choice = parse_number<size_t>(device);
    if (!choice && device != "gl") {
      throw report::Refusal("bad --exercise; give gl, or a Vulkan device's number, such as 0");
    }
    const perf::Result<uint64_t> events =
        choice ? inspect::exercise_vulkan(*choice, {}) : inspect::exercise_gl({});
    if (!events) throw report::Refusal(events.error().text());
    print(fmt::format("{}{}\n", exercise_prefix, *events));
    return exit_fine;
  }

  // With our layer off, since what is looked at is the driver.
  perf::Result<std::string> ask_driver(const std::function<std::string()>& question) const {
    return run_apart(
        [&] {
          setenv("DRAWMETER_DISABLE", "1", 1);
          return question();
        },
        timeout_);
  }

  bool examine_installation() const {
    Checks checks = check_installation();
    if (is_disabled()) {
      checks.push_back({Check::Verdict::fault, "DRAWMETER_DISABLE is set; unset it"});
    }
    const auto found = ask_driver([] { return inspect::loader_finds_layer() ? "found" : ""; });
    if (found && found->ends_with("found")) {
      checks.push_back({Check::Verdict::fine, "the Vulkan loader finds the layer by itself"});
    } else if (!has_fault(checks)) {
      checks.push_back({Check::Verdict::advice,
                        fmt::format("the Vulkan loader finds the layer only under `drawmeter run`; "
                                    "for DRAWMETER_ENABLE=1, add {} to XDG_DATA_DIRS",
                                    installation().data_folder)});
    }
    show(checks);
    return !has_fault(checks);
  }

  // Nothing if a driver is broken.
  std::optional<size_t> count_vulkan_devices() const {
    const auto answer = ask_driver([] {
      const perf::Result<size_t> count = inspect::count_vulkan_devices();
      return to_lines(count ? Checks(*count, {Check::Verdict::fine})
                            : Checks{{Check::Verdict::advice, count.error().text()}});
    });
    const Checks checks = answer ? from_lines(*answer) : Checks();
    if (!checks.empty() && checks.front().verdict == Check::Verdict::fine) return checks.size();
    show({{Check::Verdict::heading, "Vulkan"}});
    if (answer) {
      show(checks);
      return 0;
    }
    show({{Check::Verdict::fault,
           fmt::format("a driver or another layer is broken: {}; VK_LOADER_DEBUG=all shows which",
                       answer.error().text())}});
    return std::nullopt;
  }

  // Returns whether the device was measured.
  bool examine(DeviceChoice choice) const {
    const std::string api = choice ? fmt::format("Vulkan device {}", *choice) : "GL";
    const auto answer = ask_driver([&] {
      const auto device = choice ? inspect::vulkan_device(*choice) : inspect::gl_device();
      return to_lines(device ? check_device(*device)
                             : Checks{{Check::Verdict::advice, device.error().text()}});
    });
    Checks checks =
        answer ? from_lines(*answer)
               : Checks{{Check::Verdict::fault, "its driver is broken: " + answer.error().text()}};
    const bool is_open = !checks.empty() && checks.front().verdict == Check::Verdict::heading;
    if (!is_open) checks.insert(checks.begin(), {Check::Verdict::heading});
    checks.front().text.insert(0, is_open ? api + ": " : api);
    show(checks);
    if (!is_open || !installed_ || has_fault(checks)) return false;
    checks = measure_exercise(choice ? std::to_string(*choice) : "gl");
    show(checks);
    return !has_fault(checks);
  }

  // The layers are switched on just as by `drawmeter run`.
  Checks measure_exercise(const std::string& device) const {
    const ScratchFolder folder;
    const Options options{.file = folder.path + "/capture.csv", .quiet = true};
    const auto began = std::chrono::steady_clock::now();
    const auto said = run_exercise(device, [&] { switch_layers_on(to_string(options)); });
    const auto elapsed = std::chrono::steady_clock::now() - began;
    if (!said) return {{Check::Verdict::fault, explain_failure(device, said.error())}};
    const size_t count_at = said->rfind(exercise_prefix);
    const uint64_t events =
        count_at == said->npos
            ? 0
            : std::strtoull(&(*said)[count_at + exercise_prefix.size()], nullptr, 10);
    try {
      return check_capture(options.file, events, elapsed);
    } catch (const report::Refusal& refusal) {
      return {{Check::Verdict::fault, refusal.what()}};
    }
  }

  std::string explain_failure(const std::string& device, const perf::Error& error) const {
    const bool works_alone =
        static_cast<bool>(run_exercise(device, [] { setenv("DRAWMETER_DISABLE", "1", 1); }));
    return fmt::format("the work failed: {}. {}", error.text(),
                       works_alone ? "Without the layer it runs; please report this"
                                   : "It fails without the layer too; check the driver");
  }

  perf::Result<std::string> run_exercise(const std::string& device,
                                         const std::function<void()>& prepare) const {
    return run_apart(
        [&]() -> std::string {
          prepare();
          execl(installation().command.c_str(), "drawmeter", "doctor", "--exercise", device.c_str(),
                nullptr);
          throw report::Refusal(fmt::format("cannot run drawmeter: {}", std::strerror(errno)));
        },
        timeout_);
  }

  std::optional<std::string> timeout_text_, exercise_;
  std::chrono::nanoseconds timeout_{};
  bool installed_ = false;
};

}  // namespace

Command& doctor_command() {
  static DoctorCommand command;
  return command;
}

}  // namespace drawmeter::cli
