// The plainest scenes, on which options and modes are tested.
#include "tests/apps/vulkan/kit/frame_boundary.h"
#include "tests/apps/vulkan/kit/frames.h"

namespace scenes {
namespace {

void basic() {
  Canvas canvas;
  canvas.run([&](Commands& commands) { canvas.paint(commands); });
}

void compute_only() {
  Gpu gpu;
  const Compute compute(gpu);
  run_frames(gpu, [&](Commands& commands) {
    for (uint32_t groups = 1; groups <= arguments().draws; ++groups) {
      compute.dispatch(commands, groups);
      commands.barrier();
    }
  });
  state_results(gpu, {}, {&compute.values});
}

void draw_specks(const Canvas& canvas, Commands& commands) {
  canvas.pass(commands, [&] {
    commands.vary();
    // From the second triangle on they are specks.
    for (uint32_t i = 0; i < arguments().draws; ++i) vkCmdDraw(commands, 3, 1, 3 + i % 64 * 3, 0);
    commands.did("draw", 3, arguments().draws);
  });
}

void many() {
  Canvas canvas;
  canvas.run([&](Commands& commands) { draw_specks(canvas, commands); });
}

// The loads of bench/report_alarms.py: `many` with marked frames, and between small submits.
void many_marked() {
  FrameBoundaryFeatures marks;
  Canvas canvas(TargetSpec{}, frame_boundary_if_offered(marks));
  run_frames(
      canvas.gpu, [&](Commands& commands) { draw_specks(canvas, commands); }, marks.supported);
}

void many_frameless() {
  Canvas canvas;
  const Buffer buffer(canvas.gpu);
  each_frame(canvas.gpu, [&](uint32_t) {
    for (const uint32_t value : {1, 2}) {
      run_once(canvas.gpu, [&](Commands& commands) { buffer.fill(commands, value); });
    }
    run_once(canvas.gpu, [&](Commands& commands) { draw_specks(canvas, commands); });
  });
}

// Linear targets that are not cleared, so that a driver adds no draws of its own.
void mixed() {
  const TargetSpec plain{.load = VK_ATTACHMENT_LOAD_OP_DONT_CARE, .tiling = VK_IMAGE_TILING_LINEAR};
  Canvas canvas(plain);
  Gpu& gpu = canvas.gpu;
  const Target second(gpu, plain);
  VkPipeline stripes =
      graphics_pipeline(gpu, canvas.target, {.shaders = {"triangles.vert", "stripes.frag"}});
  const Compute compute(gpu, 5);
  const Buffer indices(gpu);
  each_frame(gpu, [&](uint32_t) {
    run_once(gpu, [&](Commands& commands) {
      canvas.pass(commands, [&] {
        commands.draw(96);
        commands.draw(288);
        commands.bind(stripes);
        commands.draw(480, 2);
        vkCmdBindIndexBuffer(commands, indices.handle, 0, VK_INDEX_TYPE_UINT16);
        vkCmdDrawIndexed(commands, 672, 1, 0, 0, 0);
        commands.did("draw indexed", 672);
      });
      commands.bind(canvas.pipeline);
      second.begin(commands);
      commands.draw(864);
      second.end(commands);
    });
    run_once(gpu, [&](Commands& commands) {
      compute.dispatch(commands, 8, 4, 3);
      indices.fill(commands, 0);
    });
  });
  state_results(gpu, {&canvas.target.result(), &second.result()}, {&compute.values});
}

// Not listed, since it is wrong on purpose.
void hazard() {
  Gpu gpu;
  const Buffer buffer(gpu);
  run_once(gpu, [&](Commands& commands) {
    buffer.fill(commands, 1);
    buffer.fill(commands, 2);
  });
}

// The oldest headers that the layer is built with know this extension only as EXT.
void khr_clock() {
  Canvas canvas(TargetSpec{}, {{"VK_KHR_calibrated_timestamps"}});
  canvas.run([&](Commands& commands) { canvas.paint(commands); });
}

const Scene basic_scenes[] = {
    {"basic", "one pass of --draws draws a frame", basic},
    {"compute", "--draws dispatches a frame, and no graphics", compute_only},
    {"many", "one pass of --draws equal draws, with nothing between them", many},
    {"mixed", "two passes and two shaders, then a second submit: a dispatch, a fill", mixed},
    {"many_marked", nullptr, many_marked},
    {"many_frameless", nullptr, many_frameless},
    {"hazard", nullptr, hazard},
    {"khr_clock", nullptr, khr_clock},
};

}  // namespace
}  // namespace scenes
