// Debug labels and object names.
#include "tests/apps/vulkan/kit/frames.h"

namespace scenes {
namespace {

void labelled_draw(Commands& commands, const char* label) {
  commands.begin_label(label);
  commands.draw();
  commands.end_label();
}

// The label "across" opens in the first buffer and closes in the second.
void labels() {
  Canvas canvas({.load = VK_ATTACHMENT_LOAD_OP_LOAD});
  Gpu& gpu = canvas.gpu;
  Commands secondary(gpu, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
  canvas.target.begin_secondary(secondary);
  secondary.bind(canvas.pipeline);
  labelled_draw(secondary, "secondary");
  secondary.end();
  const Commands first = recorded(gpu, reused, [&](Commands& commands) {
    canvas.pass(commands, [&] {
      commands.draw();
      commands.begin_label("outer");
      labelled_draw(commands, "inner");
      commands.draw();
      commands.end_label();
    });
    commands.begin_label("across");
  });
  const Commands second = recorded(gpu, reused, [&](Commands& commands) {
    canvas.target.begin(commands, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    commands.execute({&secondary});
    canvas.target.end(commands);
    commands.end_label();
    commands.barrier();
    canvas.pass(commands, [&] { commands.draw(); });
  });
  each_frame(gpu, [&](uint32_t frame) {
    const std::string text = "queue " + std::to_string(frame);
    const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr,
                                     text.c_str()};
    PROC(gpu, vkQueueBeginDebugUtilsLabelEXT)(gpu.queue().handle, &label);
    submit_and_wait({&first});
    PROC(gpu, vkQueueEndDebugUtilsLabelEXT)(gpu.queue().handle);
    submit_and_wait({&second});
  });
  canvas.state_picture();
}

void awkward_labels() {
  Canvas canvas;
  canvas.gpu.name(VK_OBJECT_TYPE_PIPELINE, canvas.pipeline, "@name, \"quoted\"");
  const std::string texts[] = {
      "a, \"b\"", "two\nlines\tand\ra tab", "=1+1", "größe 影", "bad \xff byte",
      "%s%n",     std::string(5000, 'x')};
  canvas.run([&](Commands& commands) {
    canvas.pass(commands, [&] {
      for (const std::string& text : texts) labelled_draw(commands, text.c_str());
    });
  });
}

void names() {
  Canvas canvas;
  Gpu& gpu = canvas.gpu;
  const Target rich(gpu, {.dynamic = true, .depth = true, .msaa = true, .size = 32});
  VkPipeline named = graphics_pipeline(gpu, rich, {.name = "first name"});
  const Compute compute(gpu);
  gpu.name(VK_OBJECT_TYPE_PIPELINE, named, "terrain");
  gpu.name(VK_OBJECT_TYPE_PIPELINE, compute.pipeline, "stir");
  gpu.name(VK_OBJECT_TYPE_IMAGE, canvas.target.color().handle, "image name");
  gpu.name(VK_OBJECT_TYPE_IMAGE_VIEW, rich.color().view, "view name");
  canvas.run([&](Commands& commands) {
    canvas.pass(commands, [&] { commands.draw(); });
    rich.begin(commands);
    commands.bind(named);
    commands.draw();
    rich.end(commands);
    compute.dispatch(commands, 1);
    commands.barrier();
    compute.values.fill(commands, 0);
  });
}

const Scene label_scenes[] = {
    {"labels", "labels on the queue, nested, in a secondary, and across buffers", labels},
    {"awkward_labels", "text that a CSV file cannot hold as it is", awkward_labels},
    {"names", "named pipelines, images and views", names},
};

}  // namespace
}  // namespace scenes
