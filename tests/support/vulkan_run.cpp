#include "tests/support/vulkan_run.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "tests/support/requirements.h"
#include "tests/support/sanitizers.h"

namespace drawmeter::test {
namespace {

std::string stack_prefix() {
  const char* prefix = std::getenv("DRAWMETER_TEST_STACK");
  return prefix ? prefix : "";
}

void add_driver(Environment& environment, const Launch& launch, const std::string& stack) {
  std::string driver = launch.driver;
  if (driver.empty()) {
    driver = stack + "/share/vulkan/icd.d/lvp_icd." PROCESSOR ".json";
    require_file(driver, "mesa-vulkan-drivers");
  }
  environment["VK_ICD_FILENAMES"] = driver;
  if (stack == "/usr") return;
  environment["LD_LIBRARY_PATH"] = stack + "/lib";
  environment["__EGL_VENDOR_LIBRARY_DIRS"] = stack + "/share/glvnd/egl_vendor.d";
}

// Older loaders order explicit layers as their search path does, and newer ones as the list of
// names does. Ours is first in both, and so nearest to the program.
void add_layers(Environment& environment, const Launch& launch, const std::string& stack) {
  const std::string data_dir = launch.data_dir.empty() ? DATA_DIR : launch.data_dir;
  const std::string stack_layers = stack + "/share/vulkan/explicit_layer.d";
  environment["XDG_DATA_DIRS"] = data_dir;
  environment["VK_LAYER_PATH"] = data_dir + "/vulkan/explicit_layer.d:" + stack_layers;
  if (launch.named) append_to_list(environment, "VK_INSTANCE_LAYERS", explicit_layer);
  if (!launch.validation) return;
  require_file(stack_layers + "/VkLayer_khronos_validation.json", "vulkan-validationlayers");
  append_to_list(environment, "VK_INSTANCE_LAYERS", validation_layer);
  if (stack == "/usr") {
    environment["VK_LAYER_ENABLES"] = "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT";
  } else {
    environment["VK_LAYER_VALIDATE_SYNC"] = "1";
  }
}

Command to_command(const std::optional<std::string>& options, const Words& program,
                   const Launch& launch, const TempFolder& folder, const Xvfb* xvfb) {
  Command command{.arguments = launch.prefix, .folder = folder.path(), .timeout = launch.timeout};
  command.arguments.insert(command.arguments.end(), program.begin(), program.end());
  Environment& environment = command.environment;
  environment = {{"HOME", folder.path()},
                 {"XDG_RUNTIME_DIR", folder.path()},
                 {"MESA_SHADER_CACHE_DISABLE", "true"}};
  const std::string stack = on_newer_stack() && !launch.debian_stack ? stack_prefix() : "/usr";
  add_driver(environment, launch, stack);
  add_layers(environment, launch, stack);
  if (options) environment["DRAWMETER"] = *options;
  if (xvfb) environment["DISPLAY"] = xvfb->display();
  for (const auto& [name, value] : launch.environment) environment[name] = value;
  add_sanitizer(environment, /*foreign=*/program.at(0) != VULKAN_SCENE);
  return command;
}

Words validation_messages_in(const Outcome& outcome) {
  Words messages = lines_with(outcome.out + outcome.err, "Validation ");
  std::erase_if(messages, [](const std::string& line) {
    return !contains(line, "Validation Error") && !contains(line, "Validation Warning");
  });
  return messages;
}

void expect_harmless(const VulkanRun& run, const Launch& launch) {
  for (const std::string& message : run.validation_messages) {
    const auto excuses = [&](const std::string& fault) { return contains(message, fault); };
    if (std::any_of(launch.own_faults.begin(), launch.own_faults.end(), excuses)) continue;
    // The newer validation layer explains itself on the lines that follow.
    const std::string output = run.out + run.err;
    fail(output.substr(output.find(message), 1500));
  }
  if (contains(run.err, "Sanitizer")) fail(run.err);
  if (launch.may_run_out_of_memory && run.status == out_of_memory_status) return;
  if (run.status != launch.status)
    fail("exit status " + std::to_string(run.status) + "\n" + run.err);
}

}  // namespace

VulkanProgram::VulkanProgram(const std::optional<std::string>& options, const Words& command,
                             const Launch& launch)
    : launch_(launch),
      xvfb_(launch.display ? std::make_unique<Xvfb>() : nullptr),
      process_(to_command(options, command, launch, *folder_, xvfb_.get())) {}

void VulkanProgram::run_to_frame(uint64_t frame) {
  for (; steps_ < frame; ++steps_) process_.write_input("\n");
  process_.wait_for_output("waiting " + std::to_string(frame) + "\n");
}

VulkanRun VulkanProgram::finish() {
  VulkanRun run{process_.finish(), folder_, process_.pid()};
  if (run.status == unsupported_status) skip(run.err);
  run.statement = parse_statement(run.out);
  run.messages = lines_with(run.err, "drawmeter: ");
  run.validation_messages = validation_messages_in(run);
  expect_harmless(run, launch_);
  return run;
}

Words scene(const std::string& name_and_arguments) {
  Words command = split(name_and_arguments, ' ');
  command.insert(command.begin(), VULKAN_SCENE);
  return command;
}

Words scene_names() {
  Words names;
  for (const std::string& line : split(run({.arguments = scene("--list")}).out, '\n')) {
    names.push_back(split(line, ' ').at(0));
  }
  return names;
}

VulkanRun run_vulkan(const std::optional<std::string>& options, const Words& command,
                     const Launch& launch) {
  return VulkanProgram(options, command, launch).finish();
}

VulkanRun measure(const std::string& options, const Words& command, const Launch& launch) {
  VulkanRun run = run_vulkan(options + ",file=capture.csv", command, launch);
  if (!exists(run.path("capture.csv"))) fail("no capture was written\n" + run.err);
  run.capture = read_capture(run.path("capture.csv"));
  EXPECT_TRUE(run.capture.metadata->complete) << run.err;
  return run;
}

VulkanRun run_without_us(const Words& command, Launch launch) {
  launch.named = false;
  return run_vulkan(std::nullopt, command, launch);
}

bool on_newer_stack() { return !stack_prefix().empty(); }

Words vkcube(const std::string& program, int frames) {
  const std::string path = (on_newer_stack() ? stack_prefix() : "/usr") + "/bin/" + program;
  require_file(path, "vulkan-tools");
  return {path, "--c", std::to_string(frames)};
}

}  // namespace drawmeter::test
