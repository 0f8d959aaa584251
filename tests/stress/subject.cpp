#include "tests/stress/subject.h"

#include <cinttypes>
#include <cstdlib>
#include <fstream>

#include "tests/layer/gl/run.h"
#include "tests/layer/vulkan/rigs/rig.h"

namespace drawmeter::test {
namespace {

std::vector<Api> gl_apis() {
  if (!at_full_size()) return {egl_api()};
  return {egl_api(), {"GLX", true, egl_api().environment, " glx"}};
}

std::vector<Api> all_apis() {
  std::vector<Api> apis = {vulkan_api()};
  if (at_full_size()) apis.push_back(vulkan_api_with_gpu_readback());
  for (const Api& api : gl_apis()) apis.push_back(api);
  return apis;
}

Words command_for(const Api& api, const SceneSetup& setup) {
  return (api.is_gl ? gl::scene : scene)(setup.scene + api.scene_words);
}

// One server for all, since starting it takes longer than most runs.
std::string shared_display() {
  static const Xvfb server;
  return server.display();
}

Launch launch_for(const Api& api, bool measured, const SceneSetup& setup) {
  Launch launch = on_mock({{"TRACE", ""}});
  launch.named = measured && (!api.is_gl || api.also_vulkan);
  launch.validation = setup.validation;
  launch.debian_stack = true;
  launch.status = setup.status;
  launch.may_run_out_of_memory = setup.scarcity && (*setup.scarcity)->first_failure > 0;
  launch.timeout = at_full_size() ? 10 * setup.timeout : setup.timeout;
  Environment& environment = launch.environment;
  environment.insert(api.environment.begin(), api.environment.end());
  for (const auto& [name, value] : setup.environment) environment[name] = value;
  if (contains(api.scene_words, "glx")) environment["DISPLAY"] = shared_display();
  if (setup.scarcity) {
    environment["SCARCITY_QUOTA"] = setup.scarcity->path();
    append_to_list(environment, "PRELOAD", SCARCITY_LIBRARY);
  }
  if (measured && api.is_gl) append_to_list(environment, "PRELOAD", GL_LIBRARY);
  if (environment.contains("SPY_FAIL")) append_to_list(environment, "PRELOAD", GL_SPY);
  // The scenes bring their own sanitizer, so the rig can stand in front of it.
  launch.prefix = {"bash", "-c", R"(LD_PRELOAD=$PRELOAD exec -a "${0:-$1}" "$@")", setup.name};
  return launch;
}

}  // namespace

bool at_full_size() { return std::getenv("DRAWMETER_STRESS") != nullptr; }

std::ostream& operator<<(std::ostream& stream, const Api& api) { return stream << api.name; }

const Api& vulkan_api() {
  static const Api api{"Vulkan", false};
  return api;
}

const Api& vulkan_api_with_gpu_readback() {
  static const Api api{"VulkanGpuReadback", false, {{"MOCK_VULKAN_HOST_QUERY_RESET", "0"}}};
  return api;
}

const Api& egl_api() {
  static const Api api{"EGL", true, {{"GALLIUM_DRIVER", "softpipe"}, {"DRAW_USE_LLVM", "0"}}};
  return api;
}

INSTANTIATE_TEST_SUITE_P(, Stress, ValuesIn(all_apis()), PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, GlStress, ValuesIn(gl_apis()), PrintToStringParamName());

void Stress::print_figure(const std::string& text) {
  std::printf("figure: %s: %s\n", UnitTest::GetInstance()->current_test_info()->name(),
              text.c_str());
}

Scarcity::Scarcity() : quota_(scarcity::map_quota(path().c_str())) {
  if (!quota_) fail("cannot map " + path());
}

Subject::Subject(const Api& api, const std::optional<std::string>& options, const SceneSetup& setup)
    : VulkanProgram(options, command_for(api, setup), launch_for(api, options.has_value(), setup)),
      excused_(setup.excused) {}

void Subject::order(const std::string& verb, uint64_t count, uint64_t bytes) {
  process().write_input((Message() << verb << " " << count << " " << bytes << "\n").GetString());
  const std::string answer = "done " + std::to_string(++orders_) + " ";
  process().wait_for_output(answer);
  draws_ = std::stoull(lines_with(process().out(), answer).at(0).substr(answer.size()));
}

void Subject::wait_for_frame(uint64_t frame) {
  process().wait_until("frame " + std::to_string(frame) + " was written", [&] {
    std::ifstream file(path("capture.csv"));
    std::string last;
    if (!file.seekg(-1000, std::ios::end)) file.clear();
    for (std::string line; std::getline(file, line);) last = line;
    const Words cells = split(last, ',');
    return cells.size() > 2 && cells[2] == std::to_string(frame);
  });
}

VulkanRun Subject::finish() {
  VulkanRun run = VulkanProgram::finish();
  for (const std::string& complaint : lines_with(run.err, "mock-vulkan:")) {
    if (excused_.empty() || !contains(complaint, excused_)) fail(run.err.substr(0, 500));
  }
  return run;
}

Summary::Summary(const VulkanRun& run) {
  const Words lines = lines_with(run.err, " frame");
  for (const std::string& line : lines) {
    const char* format = "drawmeter: %" SCNu64 " row%*[^;]; %" SCNu64 " event";
    if (std::sscanf(line.c_str(), format, &rows, &unmeasured) == 2) return;
  }
  fail("no summary\n" + run.err);
}

uint64_t reported_rows(const std::string& path) {
  const std::string json = output_of({{DRAWMETER_COMMAND, "report", "--json", path}});
  const std::string key = "\"rows\":";
  return std::stoull(json.substr(json.find(key) + key.size()));
}

}  // namespace drawmeter::test
