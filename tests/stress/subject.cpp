#include "tests/stress/subject.h"

#include <cinttypes>
#include <cstdlib>
#include <fstream>

#include "tests/layer/gl/run.h"
#include "tests/layer/vulkan/rigs/rig.h"

namespace drawmeter::test {
namespace {

std::vector<Api> vulkan_ways() {
  const Api direct{"Vulkan", false};
  if (!at_full_size()) return {direct};
  return {direct, {"VulkanWrapped", false, {{"MOCK_VULKAN_HOST_QUERY_RESET", "0"}}}};
}

std::vector<Api> gl_ways() {
  const Api egl{"EGL", true, {{"GALLIUM_DRIVER", "softpipe"}, {"DRAW_USE_LLVM", "0"}}};
  if (!at_full_size()) return {egl};
  return {egl, {"GLX", true, egl.environment, " glx"}};
}

std::vector<Api> all_ways() {
  std::vector<Api> ways = vulkan_ways();
  for (const Api& way : gl_ways()) ways.push_back(way);
  return ways;
}

Words command_for(const Api& api, const Circumstances& circumstances) {
  return (api.is_gl ? gl::scene : scene)(circumstances.scene + api.scene_words);
}

// One server for all, since starting it takes longer than most runs.
std::string shared_display() {
  static const Xvfb server;
  return server.display();
}

Launch launch_for(const Api& api, const Circumstances& circumstances) {
  Launch launch = api.is_gl ? Launch{.named = false} : on_mock({{"TRACE", ""}});
  launch.validation = false;
  launch.debian_stack = true;
  launch.status = circumstances.status;
  if (at_full_size()) launch.timeout = 10 * patience;
  Environment& environment = launch.environment;
  environment.insert(api.environment.begin(), api.environment.end());
  for (const auto& [name, value] : circumstances.environment) environment[name] = value;
  if (contains(api.scene_words, "glx")) environment["DISPLAY"] = shared_display();
  if (circumstances.scarcity) {
    environment["SCARCITY_RATIONS"] = circumstances.scarcity->path();
    append_to_list(environment, "PRELOAD", SCARCITY_LIBRARY);
  }
  if (api.is_gl) append_to_list(environment, "PRELOAD", GL_LIBRARY);
  if (environment.contains("SPY_FAIL")) append_to_list(environment, "PRELOAD", GL_SPY);
  // The scenes bring their own sanitizer, so the rig can stand in front of it.
  launch.prefix = {"bash", "-c", R"(LD_PRELOAD=$PRELOAD exec -a "${0:-$1}" "$@")",
                   circumstances.name};
  return launch;
}

}  // namespace

bool at_full_size() { return std::getenv("DRAWMETER_STRESS") != nullptr; }

std::ostream& operator<<(std::ostream& stream, const Api& api) { return stream << api.name; }

INSTANTIATE_TEST_SUITE_P(, Stress, ValuesIn(all_ways()), PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, GlStress, ValuesIn(gl_ways()), PrintToStringParamName());

void Stress::print_figure(const std::string& text) {
  std::printf("figure: %s: %s\n", UnitTest::GetInstance()->current_test_info()->name(),
              text.c_str());
}

Scarcity::Scarcity() : rations_(scarcity::map_rations(path().c_str())) {
  if (!rations_) fail("cannot map " + path());
}

Subject::Subject(const Api& api, const std::string& options, const Circumstances& circumstances)
    : VulkanProgram(options, command_for(api, circumstances), launch_for(api, circumstances)),
      excused_(circumstances.excused) {}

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
