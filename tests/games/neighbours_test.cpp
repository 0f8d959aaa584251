// Beside other tools that enter a program, nearer to it than they are and farther from it.
#include "tests/layer/gl/run.h"
#include "tests/layer/vulkan/common.h"

namespace drawmeter::test {
namespace {

// The loader takes layers in the order of their folders, and lists them from the driver up.
VulkanRun measure_beside(const std::string& layer, bool ours_first, const Words& command,
                         Environment environment) {
  const std::string ours = DATA_DIR, theirs = "/usr/share", layers = "/vulkan/explicit_layer.d";
  const std::string &first = ours_first ? ours : theirs, &second = ours_first ? theirs : ours;
  environment["XDG_DATA_DIRS"] = first + ':' + second;
  environment["VK_LAYER_PATH"] = first + layers + ':' + second + layers;
  environment["VK_LOADER_DEBUG"] = "layer";
  VulkanRun run = measure("draw", command,
                          {.environment = environment,
                           .named = false,
                           .validation = false,
                           .display = true,
                           .debian_stack = true});
  const size_t our_line = run.err.find("Inserted device layer \"VK_LAYER_DRAWMETER");
  const size_t their_line = run.err.find("Inserted device layer \"" + layer);
  EXPECT_NE(their_line, std::string::npos);
  EXPECT_EQ(our_line > their_line, ours_first);
  EXPECT_EQ(run.capture.unmeasured_events(), 0);
  return run;
}

Words cube_of_ten() { return {require_program("vkcube", "vulkan-tools"), "--c", "10"}; }

Numbers frames_of_draws(const VulkanRun& run) {
  return column(run.capture.rows_of_type("draw"), &Row::frame);
}

TEST(Neighbours, MangoHudsLayerInEitherOrder) {
  require_program("mangohud", "mangohud");
  for (const bool ours_first : {true, false}) {
    const VulkanRun run = measure_beside("VK_LAYER_MANGOHUD_overlay", ours_first, cube_of_ten(),
                                         {{"MANGOHUD", "1"}, {"DRAWMETER_ENABLE", "1"}});
    EXPECT_EQ(frames_of_draws(run), numbers(0, 10));
    // From below we see it draw.
    EXPECT_EQ(run.capture.rows_of_type("draw indexed").empty(), ours_first);
  }
}

VulkanRun measure_beside_gfxreconstruct(bool ours_first, const Words& command) {
  const std::string layer = "VK_LAYER_LUNARG_gfxreconstruct";
  const std::string above = explicit_layer + ':' + layer, below = layer + ':' + explicit_layer;
  return measure_beside(layer, ours_first, command,
                        {{"VK_INSTANCE_LAYERS", ours_first ? above : below},
                         {"GFXRECON_CAPTURE_FILE", "run.gfxr"},
                         {"GFXRECON_CAPTURE_FILE_TIMESTAMP", "false"}});
}

TEST(Neighbours, GfxreconstructInEitherOrder) {
  const std::string replay = require_program("gfxrecon-replay", "gfxreconstruct");
  for (const bool ours_first : {true, false}) {
    const VulkanRun run = measure_beside_gfxreconstruct(ours_first, cube_of_ten());
    EXPECT_EQ(frames_of_draws(run), numbers(0, 10));
    const Launch plain{.validation = false, .display = true, .debian_stack = true};
    EXPECT_THAT(run_without_us({replay, run.path("run.gfxr")}, plain).out, HasSubstr("10 frames"));
  }
}

// The collector comes by while these frames run. A look at their stamps then would erase them.
TEST(Neighbours, GfxreconstructBelowUsLosesNoStampsOfLongFrames) {
  require_program("gfxrecon-replay", "gfxreconstruct");
  expect_all_measured(measure_beside_gfxreconstruct(true, scene("heavy --frames 12")));
}

// It opens libGL itself, so MangoHud sees it only with --dlsym.
Words horse_of_ten() {
  if (is_sanitized()) skip("MangoHud's dlsym cannot share a process with a sanitizer's runtime");
  return {require_program("glmark2", "glmark2-x11"), "-s", "160x120", "-b", "build:nframes=10"};
}

TEST(Neighbours, MangoHudsInterposerInsideAndOutsideOfRun) {
  const Words hud = {require_program("mangohud", "mangohud"), "--dlsym"};
  const Words us = {DRAWMETER_COMMAND, "run", "-o", "run.csv", "--"};
  for (auto [prefix, inner] : {std::pair(hud, us), std::pair(us, hud)}) {
    prefix.insert(prefix.end(), inner.begin(), inner.end());
    // The overlay runs this when it is first drawn.
    const Environment config = {{"MANGOHUD_CONFIG", "legacy_layout=0,exec=touch overlay"}};
    const VulkanRun run = gl::run(std::nullopt, horse_of_ten(),
                                  {.environment = config, .prefix = prefix, .display = true});
    EXPECT_EQ(column(read_capture(run.path("run.csv")).rows_of_type("DrawArrays"), &Row::frame),
              numbers(0, 10));
    EXPECT_TRUE(exists(run.path("overlay")));
  }
}

TEST(Neighbours, AnInterposerThatBypassesUsIsNamed) {
  const std::string hud = MANGOHUD_DIR "/libMangoHud.so";
  require_file(hud, "mangohud");
  const Environment ahead = {{"LD_PRELOAD", MANGOHUD_DIR "/libMangoHud_dlsym.so:" + hud}};
  EXPECT_THAT(gl::run("draw", horse_of_ten(), {.environment = ahead, .display = true}).messages,
              ElementsAre(HasSubstr("no GL call got past " + hud)));
}

}  // namespace
}  // namespace drawmeter::test
