// A small frame in the manner of a game, in which one draw, the water, costs most of the time.
#include "tests/apps/vulkan/kit/frame_boundary.h"
#include "tests/apps/vulkan/kit/frames.h"

namespace scenes {
namespace {

struct Mesh {
  const char* label;
  uint32_t vertices;
  Work work;
};

class DemoPass {
 public:
  DemoPass(Gpu& gpu, const char* label, const char* target_name, const TargetSpec& spec,
           const PipelineSpec& pipeline, std::vector<Mesh> meshes)
      : label_(label),
        target_(gpu, spec),
        pipeline_(graphics_pipeline(gpu, target_, pipeline)),
        meshes_(std::move(meshes)) {
    gpu.name(VK_OBJECT_TYPE_IMAGE, target_.color().handle, target_name);
  }

  void record(Commands& commands) const {
    commands.begin_label(label_);
    target_.begin(commands);
    commands.bind(pipeline_);
    for (const Mesh& mesh : meshes_) {
      commands.begin_label(mesh.label);
      commands.draw(mesh.vertices, 1, mesh.work);
      commands.end_label();
    }
    target_.end(commands);
    commands.end_label();
  }

  const Image& result() const { return target_.result(); }

 private:
  const char* label_;
  Target target_;
  VkPipeline pipeline_;
  std::vector<Mesh> meshes_;
};

void demo() {
  FrameBoundaryFeatures marks;
  Gpu gpu(frame_boundary_if_offered(marks));
  const std::vector<std::string> flat = {"triangles.vert", "stripes.frag"};
  const DemoPass shadows(gpu, "shadows", "shadow map", {.depth = true},
                         {.shaders = flat, .name = "caster"}, {{"terrain", 600}, {"trees", 300}});
  const DemoPass world(
      gpu, "world", "scene color", {.dynamic = true, .size = 128}, {.name = "lit"},
      {{"sky", 3}, {"terrain", 600}, {"water", 6, {.fragment = 5000}}, {"trees", 300}});
  const DemoPass overlay(gpu, "interface", "overlay", {.size = 128},
                         {.shaders = flat, .name = "sprite"}, {{"map", 6}, {"text", 120}});
  const Compute particles(gpu);
  gpu.name(VK_OBJECT_TYPE_PIPELINE, particles.pipeline, "advance");
  const auto record = [&](Commands& commands) {
    commands.begin_label("particles");
    particles.dispatch(commands, 64, 1, 1, {.compute = 100});
    commands.end_label();
    for (const DemoPass* pass : {&shadows, &world, &overlay}) pass->record(commands);
  };
  run_frames(gpu, record, /*marked=*/marks.supported && !arguments().window);
  state_results(gpu, {&shadows.result(), &world.result(), &overlay.result()}, {&particles.values});
}

const Scene demo_scenes[] = {
    {"demo", "labelled passes, in which \"world > water\" is the expensive draw", demo},
};

}  // namespace
}  // namespace scenes
