// Secondary command buffers.
#include "tests/apps/vulkan/kit/frames.h"

namespace scenes {
namespace {

constexpr VkRenderingFlags from_secondaries = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;

Commands drawing_secondary(Canvas& canvas, VkCommandBufferUsageFlags flags, uint32_t draws) {
  Commands secondary(canvas.gpu, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
  canvas.target.begin_secondary(secondary, flags);
  secondary.bind(canvas.pipeline);
  secondary.draws(draws);
  secondary.end();
  return secondary;
}

Commands secondary_outside_passes(Gpu& gpu, VkCommandBufferUsageFlags flags,
                                  const Recorder& record) {
  const VkCommandBufferInheritanceInfo nothing{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
  Commands secondary(gpu, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
  secondary.begin(flags, &nothing);
  record(secondary);
  secondary.end();
  return secondary;
}

void pass_of(const Canvas& canvas, Commands& commands,
             const std::vector<const Commands*>& secondaries) {
  canvas.target.begin(commands, from_secondaries);
  commands.execute(secondaries);
  canvas.target.end(commands);
}

void reused_secondaries() {
  Canvas canvas;
  const Compute compute(canvas.gpu);
  const Commands two = drawing_secondary(canvas, reused, 2);
  const Commands none = drawing_secondary(canvas, reused, 0);
  const Commands three = drawing_secondary(canvas, reused, 3);
  const Commands dispatches = secondary_outside_passes(canvas.gpu, reused, [&](Commands& commands) {
    compute.dispatch(commands, 2);
    commands.barrier();
    compute.dispatch(commands, 3);
    commands.barrier();
  });
  canvas.run(
      [&](Commands& commands) {
        commands.execute({&dispatches});
        pass_of(canvas, commands, {&two, &none, &three});
        compute.dispatch(commands, 4);
      },
      {&compute.values});
}

void repeated_secondaries() {
  Canvas canvas;
  const Compute compute(canvas.gpu);
  const Commands shared = drawing_secondary(canvas, simultaneous, 2);
  const Commands dispatches =
      secondary_outside_passes(canvas.gpu, simultaneous, [&](Commands& commands) {
        for (const uint32_t groups : {2, 3}) {
          compute.dispatch(commands, groups);
          commands.barrier();
        }
      });
  canvas.run(
      [&](Commands& commands) {
        pass_of(canvas, commands, {&shared, &shared});
        commands.execute({&dispatches, &dispatches});
      },
      {&compute.values});
}

// The handles come round again, with other contents.
void freed_secondaries() {
  Canvas canvas;
  each_frame(canvas.gpu, [&](uint32_t frame) {
    Commands secondary = drawing_secondary(canvas, one_time, 1 + frame % 4);
    Commands primary = recorded(
        canvas.gpu, one_time, [&](Commands& commands) { pass_of(canvas, commands, {&secondary}); });
    submit_and_wait({&primary});
    secondary.free();
    primary.free();
  });
  canvas.state_picture();
}

void whole_pass_in_secondary() {
  Canvas canvas({.dynamic = true});
  const Commands pass = secondary_outside_passes(
      canvas.gpu, reused, [&](Commands& commands) { canvas.paint(commands); });
  canvas.run([&](Commands& commands) { commands.execute({&pass}); });
}

#ifdef VK_EXT_nested_command_buffer
void nested_secondaries() {
  VkPhysicalDeviceNestedCommandBufferFeaturesEXT features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_NESTED_COMMAND_BUFFER_FEATURES_EXT};
  Canvas canvas({.dynamic = true}, {{VK_EXT_NESTED_COMMAND_BUFFER_EXTENSION_NAME}, {&features}});
  const Commands inner = drawing_secondary(canvas, reused, 2);
  Commands outer(canvas.gpu, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
  const auto draw_around = [&](Commands& commands, const Commands& secondary, uint32_t vertices) {
    commands.bind(canvas.pipeline);
    commands.draw(vertices);
    commands.execute({&secondary});
    commands.bind(canvas.pipeline);
    commands.draw(vertices + 3);
  };
  canvas.target.begin_secondary(outer);
  draw_around(outer, inner, 12);
  outer.end();
  canvas.run([&](Commands& commands) {
    canvas.target.begin(commands, from_secondaries | VK_RENDERING_CONTENTS_INLINE_BIT_EXT);
    draw_around(commands, outer, 24);
    canvas.target.end(commands);
  });
}
#else
void nested_secondaries() { throw Unsupported("headers with VK_EXT_nested_command_buffer"); }
#endif

const Scene secondary_scenes[] = {
    {"secondaries", "secondaries in and outside a pass, recorded once", reused_secondaries},
    {"secondaries_twice", "simultaneous-use secondaries, each run twice in a row",
     repeated_secondaries},
    {"secondaries_freed", "a secondary is freed as soon as it has run", freed_secondaries},
    {"secondary_pass", "a whole pass in a secondary", whole_pass_in_secondary},
    {"secondaries_nested", "draws around a secondary with draws around another",
     nested_secondaries},
};

}  // namespace
}  // namespace scenes
