// Work of known, unequal cost, to see whether time is laid at the right door.
#include "tests/apps/vulkan/kit/frames.h"

namespace scenes {
namespace {

constexpr uint32_t heavy_fragment_rounds = 20'000;
constexpr uint32_t heavy_vertex_rounds = 60'000;  // lavapipe stops a loop after 65,535.
constexpr uint32_t heavy_vertices = 900;

// The draws have equal counts, so nothing but its time tells the heavy one.
void weighted_draw(Commands& commands, bool is_heavy) {
  if (arguments().stage == "vertex") {
    commands.draw(heavy_vertices, 1, {.vertex = is_heavy ? heavy_vertex_rounds : 0});
  } else if (arguments().stage == "fragment") {
    commands.draw(3, 1, {.fragment = is_heavy ? heavy_fragment_rounds : 0});
  } else {
    throw std::invalid_argument("no such stage: " + arguments().stage);
  }
}

void eight_draws(Commands& commands) {
  for (uint32_t i = 0; i < 8; ++i) weighted_draw(commands, i == arguments().heavy);
}

void heavy_draw() {
  Canvas canvas;
  canvas.run([&](Commands& commands) { canvas.pass(commands, [&] { eight_draws(commands); }); });
}

// Passes with nothing between them that would make a driver finish one before it begins the next.
class EightPasses {
 public:
  explicit EightPasses(Gpu& gpu) {
    TargetSpec spec = TargetSpec::parse(arguments().pass);
    spec.load = VK_ATTACHMENT_LOAD_OP_LOAD;
    for (uint32_t i = 0; i < 8; ++i) results.push_back(&targets_.emplace_back(gpu, spec).result());
    pipeline_ = graphics_pipeline(gpu, targets_[0]);
  }

  void record(Commands& commands, uint32_t index) const {
    targets_[index].begin(commands);
    commands.bind(pipeline_);
    weighted_draw(commands, index == arguments().heavy);
    targets_[index].end(commands);
  }

  std::vector<const Image*> results;

 private:
  std::deque<Target> targets_;
  VkPipeline pipeline_;
};

void heavy_pass() {
  Gpu gpu;
  const EightPasses passes(gpu);
  run_frames(gpu, [&](Commands& commands) {
    for (uint32_t i = 0; i < 8; ++i) passes.record(commands, i);
  });
  state_results(gpu, passes.results);
}

void heavy_batch() {
  Gpu gpu;
  const EightPasses passes(gpu);
  std::deque<Commands> buffers;
  std::vector<const Commands*> all;
  for (uint32_t i = 0; i < 8; ++i) {
    Commands& commands = buffers.emplace_back(gpu);
    commands.begin();
    if (i == 0) commands.barrier();
    passes.record(commands, i);
    commands.end();
    all.push_back(&commands);
  }
  each_frame(gpu, [&](uint32_t) { submit_and_wait(all); });
  state_results(gpu, passes.results);
}

void heavy_dispatch() {
  Gpu gpu;
  const Compute compute(gpu);
  const Buffer filled(gpu);
  run_frames(gpu, [&](Commands& commands) {
    for (uint32_t i = 0; i < 8; i += 2) {
      filled.fill(commands, i);
      compute.dispatch(commands, 32, 1, 1, {.compute = i + 1 == arguments().heavy ? 60'000U : 0});
      commands.barrier();
    }
  });
  state_results(gpu, {}, {&compute.values});
}

const Scene weight_scenes[] = {
    {"heavy", "eight draws in a pass, of which --heavy is heavy in --stage", heavy_draw},
    {"heavy_pass", "eight passes back to back, of which --heavy is heavy", heavy_pass},
    {"heavy_batch", "the same passes, each in a command buffer of its own", heavy_batch},
    {"heavy_dispatch", "four fills and four dispatches in turn; event --heavy is heavy",
     heavy_dispatch},
};

}  // namespace
}  // namespace scenes
