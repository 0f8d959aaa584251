// Runs Vulkan programs under our layer, with the validation layer below it.
//
// The loader, the validation layer and lavapipe are Debian's, or those under the prefix that the
// variable DRAWMETER_TEST_STACK names.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tests/support/capture.h"
#include "tests/support/process.h"
#include "tests/support/statement.h"
#include "tests/support/xvfb.h"

namespace drawmeter::test {

inline const std::string explicit_layer = "VK_LAYER_DRAWMETER_measure";
inline const std::string implicit_layer = "VK_LAYER_DRAWMETER_implicit";
inline const std::string validation_layer = "VK_LAYER_KHRONOS_validation";

struct Launch {
  Words prefix;             // A command that runs the program, such as a rig's wrapper.
  std::string driver;       // A driver's manifest; lavapipe's if empty.
  Environment environment;  // Overrides what the harness sets.
  std::string data_dir;     // The share/ folder with our manifests; the build's if empty.
  bool named = true;        // Whether VK_INSTANCE_LAYERS names our layer.
  bool validation = true;
  bool display = false;                // Starts an X server.
  int status = 0;                      // The exit status to expect.
  bool may_run_out_of_memory = false;  // Lets `out_of_memory_status` pass too.
  // Keeps to Debian's stack whatever DRAWMETER_TEST_STACK says, for a driver that needs it.
  bool debian_stack = false;
  // A validation message that holds one of these is the program's own doing, and is let pass.
  Words own_faults;
  std::chrono::seconds timeout = patience;
};

struct VulkanRun : Outcome {
  std::shared_ptr<TempFolder> folder;  // The program's working folder.
  int pid = 0;
  Statement statement;
  Words messages;  // Our lines on stderr.
  Words validation_messages;
  Capture capture;  // Filled by `measure`.

  std::string path(const std::string& name) const { return *folder / name; }
};

// A program that a test acts on while it runs. Others go through the functions below.
class VulkanProgram {
 public:
  // `options` is the value of DRAWMETER.
  VulkanProgram(const std::optional<std::string>& options, const Words& command,
                const Launch& launch = {});

  Process& process() { return process_; }
  std::string path(const std::string& name) const { return *folder_ / name; }

  // Lets a scene that was started with --step run until `frame` is the next to be recorded.
  void run_to_frame(uint64_t frame);

  // Waits for the end. Skips the test if the driver cannot run the scene, and fails it on a
  // validation message, a sanitizer's report or the wrong exit status.
  VulkanRun finish();

 private:
  Launch launch_;
  std::shared_ptr<TempFolder> folder_ = std::make_shared<TempFolder>();
  std::unique_ptr<Xvfb> xvfb_;
  Process process_;
  uint64_t steps_ = 0;
};

// The command for a scene, as in scene("basic --frames 10 --draws 3").
Words scene(const std::string& name_and_arguments);
Words scene_names();

VulkanRun run_vulkan(const std::optional<std::string>& options, const Words& command,
                     const Launch& launch = {});
// Adds `file=capture.csv` to the options, and reads that capture, which must be complete.
VulkanRun measure(const std::string& options, const Words& command, const Launch& launch = {});
VulkanRun run_without_us(const Words& command, Launch launch = {});

bool on_newer_stack();
// The command for vkcube or vkcubepp. Each stack has its own, which suits its validation layer.
Words vkcube(const std::string& program, int frames);

}  // namespace drawmeter::test
