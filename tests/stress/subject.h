// What the stress and safety tests share. They run small, or at full size if DRAWMETER_STRESS is
// set, as scripts/stress does.
#pragma once

#include <gmock/gmock.h>

#include "tests/rigs/scarcity/quota.h"
#include "tests/support/requirements.h"
#include "tests/support/sanitizers.h"
#include "tests/support/vulkan_run.h"

namespace drawmeter::test {

using namespace testing;

bool at_full_size();
inline uint64_t sized(uint64_t small, uint64_t full) { return at_full_size() ? full : small; }

// Vulkan runs on the mock driver and GL on softpipe, which start in milliseconds.
struct Api {
  const char* name;
  bool is_gl;
  Environment environment;
  const char* scene_words = "";
  bool also_vulkan = false;  // For a GL scene that uses both.
};
std::ostream& operator<<(std::ostream& stream, const Api& api);

const Api& vulkan_api();
const Api& vulkan_api_with_gpu_readback();
const Api& egl_api();

// A test that runs for each API and, at full size, for each readback and window system.
class Stress : public TestWithParam<Api> {
 public:
  // Prints a line for the table in docs/reliability.md, if the test has passed so far.
  template <class... Parts>
  static void figure(const Parts&... parts) {
    if (!HasFailure()) print_figure((Message() << ... << parts).GetString());
  }

 private:
  static void print_figure(const std::string& text);
};

class GlStress : public Stress {};

// Our libraries' share of the heap and the disk.
class Scarcity {
 public:
  Scarcity();
  Scarcity(const Scarcity&) = delete;
  ~Scarcity() { munmap(quota_, sizeof *quota_); }

  scarcity::Quota* operator->() const { return quota_; }
  std::string path() const { return folder_ / "quota"; }

 private:
  TempFolder folder_;
  scarcity::Quota* quota_;
};

struct SceneSetup {
  std::string scene = "orders";
  const Scarcity* scarcity = nullptr;
  Environment environment;
  std::string name;  // The program's first argument, if not its path.
  int status = 0;
  std::string excused;  // A complaint of the mock driver's that is let pass.
  bool validation = false;
  std::chrono::seconds timeout = patience;
};

// A scene under measurement, or without us if there are no options.
class Subject : public VulkanProgram {
 public:
  Subject(const Api& api, const std::optional<std::string>& options, const SceneSetup& setup = {});

  // See tests/apps/orders/orders.h. Returns when the scene has done it.
  void order(const std::string& verb, uint64_t count = 0, uint64_t bytes = 0);
  // All that the scene says it has drawn.
  uint64_t draws() const { return draws_; }
  // Until the last line of capture.csv is of this frame.
  void wait_for_frame(uint64_t frame);
  // Also fails the test if the mock driver complained.
  VulkanRun finish();

 private:
  const std::string excused_;
  uint64_t orders_ = 0;
  uint64_t draws_ = 0;
};

// The counts of the closing summary.
struct Summary {
  explicit Summary(const VulkanRun& run);

  uint64_t rows = 0;
  uint64_t unmeasured = 0;
};

// `drawmeter report` must open the capture. Returns how many rows it found.
uint64_t reported_rows(const std::string& path);

}  // namespace drawmeter::test
