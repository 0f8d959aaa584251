// Two installs in one process, as when a package is installed and `drawmeter run` comes from a
// build.
#include <filesystem>

#include "tests/layer/gl/run.h"
#include "tests/layer/vulkan/rigs/rig.h"
#include "tests/stress/subject.h"

namespace drawmeter::test {
namespace {

// The installs, `a` and `b`, that each library comes from.
struct Mix {
  const char* name;
  Words preloaded;
  std::string explicit_layer, implicit_layer;
};

std::ostream& operator<<(std::ostream& stream, const Mix& mix) { return stream << mix.name; }

class TwoInstalls : public TestWithParam<Mix> {
 protected:
  TwoInstalls() {
    namespace fs = std::filesystem;
    for (const std::string install : {"a", "b"}) {
      fs::create_directories(folder_ / (install + "/" LIB_FOLDER));
      fs::create_directories(data_dir(install));
      fs::copy(GL_LIBRARY, library(install, "gl"));
      fs::copy(LAYER_LIBRARY, library(install, "vulkan"));
      fs::copy(DATA_DIR "/vulkan", data_dir(install) + "/vulkan", fs::copy_options::recursive);
    }
  }

  std::string data_dir(const std::string& install) const { return folder_ / (install + "/share"); }
  std::string library(const std::string& install, const std::string& api) const {
    return folder_ / (install + "/" LIB_FOLDER "/libdrawmeter_" + api + ".so");
  }

  // Expects each library of the mix to be loaded, one capture, and each event once.
  void expect_measured_once(const Words& command) const {
    const Mix& mix = GetParam();
    Launch launch = on_mock({{"TRACE", ""}});
    launch.validation = false;
    launch.debian_stack = true;
    launch.data_dir = data_dir(mix.explicit_layer);
    Environment& environment = launch.environment;
    environment.insert(egl_api().environment.begin(), egl_api().environment.end());
    environment["LD_DEBUG"] = "files";
    Words wanted = {library(mix.explicit_layer, "vulkan")};
    for (const std::string& install : mix.preloaded) {
      append_to_list(environment, "LD_PRELOAD", wanted.emplace_back(library(install, "gl")));
    }
    if (!mix.implicit_layer.empty()) {
      environment["XDG_DATA_DIRS"] = data_dir(mix.implicit_layer);
      environment["DRAWMETER_ENABLE"] = "1";
      wanted.push_back(library(mix.implicit_layer, "vulkan"));
    }
    const VulkanRun run = measure("draw", command, launch);

    Words loaded;
    for (const std::string& line : lines_with(run.err, "calling init: " + folder_.path())) {
      loaded.push_back(std::filesystem::path(split(line, ' ').back()).lexically_normal());
    }
    EXPECT_THAT(loaded, IsSupersetOf(wanted));
    EXPECT_THAT(names_in(run.folder->path()),
                ElementsAre("capture.csv", "capture.csv.calls", "capture.csv.json"));
    // On a busy machine llvmpipe may well wait for the program.
    Words messages = run.messages;
    std::erase_if(messages, [](const std::string& line) { return contains(line, "stalled"); });
    EXPECT_THAT(messages, ElementsAre(HasSubstr("written to")));
    EXPECT_THAT(lines_with(run.err, "mock-vulkan:"), IsEmpty());
    EXPECT_EQ(run.capture.events(), run.statement.events.size());
    EXPECT_EQ(run.capture.unmeasured_events(), 0);
    expect_rows_cover(run.capture, run.statement.events);
  }

 private:
  TempFolder folder_;
};

TEST_P(TwoInstalls, MeasureEachEventOnce) {
  expect_measured_once(scene("reload"));
  if (!GetParam().preloaded.empty()) expect_measured_once(gl::scene("both-apis"));
}

INSTANTIATE_TEST_SUITE_P(, TwoInstalls,
                         Values(Mix{"TwoGlLibraries", {"a", "b"}, "a"},
                                Mix{"GlOfOneVulkanOfTheOther", {"a"}, "b"},
                                Mix{"TwoVulkanLayers", {}, "a", "b"},
                                Mix{"OneGlLibraryTwoVulkanLayers", {"a"}, "a", "b"},
                                Mix{"AllFour", {"b", "a"}, "a", "b"}),
                         PrintToStringParamName());

}  // namespace
}  // namespace drawmeter::test
