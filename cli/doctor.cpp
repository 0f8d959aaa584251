// drawmeter doctor. Its own process never opens a driver.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/os/process.h"
#include "base/os/standalone.h"
#include "base/os/subprocess.h"
#include "base/text.h"
#include "cli/captures.h"
#include "cli/checks.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/installation.h"
#include "cli/temp_folder.h"
#include "config/environment.h"
#include "config/option_string.h"
#include "report/common/text.h"
#include "report/common/user_error.h"

namespace drawmeter::cli {
namespace {

constexpr std::string_view exercise_prefix = "events run: ";

bool has_failure(const Checks& checks) {
  return std::any_of(checks.begin(), checks.end(),
                     [](const Check& check) { return check.status == Check::Status::fail; });
}

void show(const Checks& checks) {
  using report::Style;
  const report::Screen screen = screen_of(stdout);
  const std::string indent(8, ' ');
  for (const auto& [status, text] : checks) {
    if (status == Check::Status::heading) {
      print(screen.paragraph(Style::bold, report::printable(text)));
      continue;
    }
    const std::string tag = status == Check::Status::ok     ? screen.styled(Style::green, "ok  ")
                            : status == Check::Status::note ? screen.styled(Style::yellow, "note")
                                                            : screen.styled(Style::red, "FAIL");
    report::Screen rest = screen;
    if (rest.width > 4 * indent.size()) rest.width -= indent.size();
    print(fmt::format("  {}  {}", tag,
                      rest.paragraph(Style::plain, report::printable(text), indent)));
  }
}

// A Vulkan device's number, or nothing for GL.
using DeviceChoice = std::optional<size_t>;

// With our layer off, since it is the driver that is checked.
void disable_layers() { os::set_env("DRAWMETER_DISABLE", "1"); }

const os::Job find_layer("find-layer", [](const os::Job::Arguments&) -> std::string {
  disable_layers();
  return inspect::loader_finds_layer() ? "found" : "";
});

const os::Job count_devices("count-devices", [](const os::Job::Arguments&) {
  disable_layers();
  const Result<size_t> count = inspect::count_vulkan_devices();
  return to_lines(count ? Checks(*count, {Check::Status::ok})
                        : Checks{{Check::Status::note, count.error().text()}});
});

// Its argument is the device, as for --exercise.
const os::Job open_device("open-device", [](const os::Job::Arguments& arguments) {
  disable_layers();
  const DeviceChoice choice = parse_number<size_t>(arguments.at(0));
  const auto device = choice ? inspect::vulkan_device(*choice) : inspect::gl_device();
  return to_lines(device ? check_device(*device)
                         : Checks{{Check::Status::note, device.error().text()}});
});

// Its arguments are the device, and the options if it is to be measured.
const os::Job run_exercise("run-exercise", [](const os::Job::Arguments& arguments) -> std::string {
  arguments.size() > 1 ? enable_layers(arguments[1]) : disable_layers();
  const Error error = os::exec({os::executable_path(), "doctor", "--exercise", arguments.at(0)});
  throw UserError(error.during("cannot run drawmeter", ""));
});

class DoctorCommand final : public Command {
 public:
  Usage usage() override {
    return {.summary =
                "Check that drawmeter can measure here, and say what to fix\n"
                "It needs no display, and fails only if the layer is missing or cannot measure.",
            .arguments = {{"--timeout", &timeout_text_, "T",
                           "how long a driver may take for a step (default: 10s)"},
                          {"--exercise", &exercise_, "DEVICE",
                           "only run the test workload, on gl or Vulkan device 0, 1, ..."}},
            .examples =
                "Examples:\n  drawmeter doctor\n"
                "  drawmeter run -- drawmeter doctor --exercise 0"};
  }

  int run() override {
    check_not_privileged();
    if (exercise_) return exercise(*exercise_);
    const auto timeout = parse_time(timeout_text_.value_or("10s"));
    if (!timeout) throw UserError("bad --timeout; give a time with us, ms or s, as in 30s");
    timeout_ = *timeout;

    installed_ = examine_installation();
    const std::optional<size_t> vulkan_devices = count_vulkan_devices();
    size_t vulkan_measured = 0;
    for (size_t index = 0; index < vulkan_devices.value_or(0); ++index)
      vulkan_measured += examine(index);
    const bool gl_measured = !installation().gl_library.empty() && examine(std::nullopt);

    const bool passes = vulkan_measured > 0 || (vulkan_devices == 0 && gl_measured);
    print(!installed_   ? "\ndrawmeter cannot measure until the installation is fixed.\n"
          : passes      ? "\ndrawmeter can measure here.\n"
          : gl_measured ? "\ndrawmeter can measure GL here, but not Vulkan.\n"
                        : "\ndrawmeter cannot measure here.\n");
    return passes ? exit_success : exit_failed_check;
  }

 private:
  static int exercise(const std::string& device) {
    const DeviceChoice choice = parse_number<size_t>(device);
    if (!choice && device != "gl") {
      throw UserError("bad --exercise; give gl, or a Vulkan device's number, such as 0");
    }
    const Result<uint64_t> events =
        choice ? inspect::exercise_vulkan(*choice, {}) : inspect::exercise_gl({});
    if (!events) throw UserError(events.error());
    print(fmt::format("{}{}\n", exercise_prefix, *events));
    return exit_success;
  }

  bool examine_installation() const {
    Checks checks = check_installation();
    if (is_disabled()) {
      checks.push_back({Check::Status::fail, "DRAWMETER_DISABLE is set; unset it"});
    }
    const auto found = os::run_in_subprocess(find_layer, {}, timeout_);
    if (found && found->ends_with("found")) {
      checks.push_back({Check::Status::ok, "the Vulkan loader finds the layer by itself"});
    } else if (!has_failure(checks)) {
      checks.push_back({Check::Status::note,
                        "the Vulkan loader finds the layer only under `drawmeter run`; "
                        "for DRAWMETER_ENABLE=1, " +
                            how_to_find_layer()});
    }
    show(checks);
    return !has_failure(checks);
  }

  // Nothing if a driver is broken.
  std::optional<size_t> count_vulkan_devices() const {
    const auto answer = os::run_in_subprocess(count_devices, {}, timeout_);
    const Checks checks = answer ? from_lines(*answer) : Checks();
    if (!checks.empty() && checks.front().status == Check::Status::ok) return checks.size();
    show({{Check::Status::heading, "Vulkan"}});
    if (answer) {
      show(checks);
      return 0;
    }
    show({{Check::Status::fail,
           fmt::format("a driver or another layer is broken: {}; VK_LOADER_DEBUG=all shows which",
                       answer.error().text())}});
    return std::nullopt;
  }

  // Returns whether the device was measured.
  bool examine(DeviceChoice choice) const {
    const std::string api = choice ? fmt::format("Vulkan device {}", *choice) : "GL";
    const std::string device = choice ? std::to_string(*choice) : "gl";
    const auto answer = os::run_in_subprocess(open_device, {device}, timeout_);
    Checks checks =
        answer ? from_lines(*answer)
               : Checks{{Check::Status::fail, "its driver is broken: " + answer.error().text()}};
    const bool is_open = !checks.empty() && checks.front().status == Check::Status::heading;
    if (!is_open) checks.insert(checks.begin(), {Check::Status::heading});
    checks.front().text.insert(0, is_open ? api + ": " : api);
    show(checks);
    if (!is_open || !installed_ || has_failure(checks)) return false;
    checks = measure_exercise(device);
    show(checks);
    return !has_failure(checks);
  }

  // The layers are switched on just as by `drawmeter run`.
  Checks measure_exercise(const std::string& device) const {
    const TempFolder folder("doctor");
    const Options options{.file = as_pattern(folder.path) + "/capture.csv", .quiet = true};
    const auto began = std::chrono::steady_clock::now();
    const auto output = os::run_in_subprocess(run_exercise, {device, to_string(options)}, timeout_);
    const auto elapsed = std::chrono::steady_clock::now() - began;
    if (!output) return {{Check::Status::fail, explain_failure(device, output.error())}};
    const size_t count_at = output->rfind(exercise_prefix);
    const uint64_t events =
        count_at == output->npos
            ? 0
            : std::strtoull(&(*output)[count_at + exercise_prefix.size()], nullptr, 10);
    try {
      return check_capture(folder.path + "/capture.csv", events, elapsed);
    } catch (const UserError& error) {
      return {{Check::Status::fail, error.what()}};
    }
  }

  std::string explain_failure(const std::string& device, const Error& error) const {
    const bool works_alone =
        static_cast<bool>(os::run_in_subprocess(run_exercise, {device}, timeout_));
    return fmt::format("the test workload failed: {}. {}", error.text(),
                       works_alone ? "Without the layer it runs; please report this"
                                   : "It fails without the layer too; check the driver");
  }

  std::optional<std::string> timeout_text_, exercise_;
  std::chrono::nanoseconds timeout_{};
  bool installed_ = false;
};

}  // namespace

std::unique_ptr<Command> make_doctor_command() { return std::make_unique<DoctorCommand>(); }

}  // namespace drawmeter::cli
