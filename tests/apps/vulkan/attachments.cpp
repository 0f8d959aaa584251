// Passes with attachments in the less usual roles, which `isolate` must carry from piece to piece.
#include <algorithm>
#include <array>

#include "tests/apps/vulkan/kit/frames.h"

namespace scenes {
namespace {

constexpr VkImageLayout depth_writable = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
// Lets a draw read what the one before it wrote.
constexpr VkSubpassDependency2 feedback{
    .sType = VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2,
    .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
    .dstStageMask = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
    .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
    .dstAccessMask = VK_ACCESS_INPUT_ATTACHMENT_READ_BIT,
    .dependencyFlags = VK_DEPENDENCY_BY_REGION_BIT};

// How a pass uses an image, which is in its own layout before and after.
struct Use {
  const Image* image = nullptr;  // Null for a slot that is left unused.
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
  VkAttachmentLoadOp load = VK_ATTACHMENT_LOAD_OP_LOAD;
  VkAttachmentStoreOp store = VK_ATTACHMENT_STORE_OP_STORE;
  std::optional<VkImageLayout> stencil_layout;  // If the stencil has one of its own.
};

struct Uses {
  std::vector<Use> colors;
  Use depth;
  Use input;  // Only in a classic pass. It may be one of the colours too.
};

VkClearValue clear_value(const Image& image) {
  if (image.format == depth_format) return {.depthStencil = {0.9F, 1}};
  return {.color = {{0.3F, 0.2F, 0.1F, 1}}};
}

// A pass on the canvas's device and of its size; classic or dynamic, as the canvas's own is.
class CustomPass {
 public:
  CustomPass(Canvas& canvas, Uses uses) : canvas_(canvas), uses_(std::move(uses)) {
    if (!canvas.target.spec().dynamic) create_pass();
  }

  VkPipeline pipeline(std::vector<std::string> shaders,
                      const std::function<void(VkGraphicsPipelineCreateInfo&)>& adjust = {}) const {
    std::vector<VkFormat> formats;
    for (const Use& use : uses_.colors) {
      formats.push_back(use.image ? use.image->format : VK_FORMAT_UNDEFINED);
    }
    VkPipelineRenderingCreateInfo rendering = canvas_.target.formats();
    rendering.colorAttachmentCount = formats.size();
    rendering.pColorAttachmentFormats = formats.data();
    std::vector<VkPipelineColorBlendAttachmentState> blends;
    VkPipelineColorBlendStateCreateInfo blend{};
    const auto for_this_pass = [&](VkGraphicsPipelineCreateInfo& info) {
      blend = *info.pColorBlendState;
      blends.assign(formats.size(), *blend.pAttachments);
      blend.attachmentCount = blends.size();
      blend.pAttachments = blends.data();
      info.pColorBlendState = &blend;
      info.pNext = pass_ ? nullptr : &rendering;
      info.renderPass = pass_;
      if (adjust) adjust(info);
    };
    return graphics_pipeline(canvas_.gpu, canvas_.target,
                             {.shaders = std::move(shaders), .adjust = for_this_pass});
  }

  void record(Commands& commands, VkPipeline pipeline,
              const std::function<void()>& contents) const {
    pass_ ? begin_classic(commands) : begin_dynamic(commands);
    commands.did(Step::Kind::pass_begin);
    commands.bind(pipeline);
    contents();
    canvas_.target.end(commands);
    commands.barrier();
  }

 private:
  // The attachment's index, which it gets at its first use.
  VkAttachmentReference2 reference(const Use& use) {
    VkAttachmentReference2 made{VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, nullptr,
                                VK_ATTACHMENT_UNUSED, use.layout};
    if (!use.image) return made;
    made.aspectMask = use.image->aspects;
    made.attachment = std::find(views_.begin(), views_.end(), use.image->view) - views_.begin();
    if (made.attachment < views_.size()) return made;
    views_.push_back(use.image->view);
    clears_.push_back(clear_value(*use.image));
    attachments_.push_back({VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2, nullptr, 0,
                            use.image->format, use.image->samples, use.load, use.store, use.load,
                            use.store, use.image->layout, use.image->layout});
    return made;
  }

  void create_pass() {
    std::vector<VkAttachmentReference2> colors;
    for (const Use& use : uses_.colors) colors.push_back(reference(use));
    const VkAttachmentReference2 input = reference(uses_.input);
    VkAttachmentReference2 depth = reference(uses_.depth);
    const VkAttachmentReferenceStencilLayout stencil{
        VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_STENCIL_LAYOUT, nullptr,
        uses_.depth.stencil_layout.value_or(depth.layout)};
    if (uses_.depth.stencil_layout) depth.pNext = &stencil;
    const VkSubpassDescription2 subpass{
        .sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
        .inputAttachmentCount = uses_.input.image ? 1U : 0U,
        .pInputAttachments = &input,
        .colorAttachmentCount = static_cast<uint32_t>(colors.size()),
        .pColorAttachments = colors.data(),
        .pDepthStencilAttachment = &depth};
    const std::array dependencies = {outer(VK_SUBPASS_EXTERNAL, 0), outer(0, VK_SUBPASS_EXTERNAL),
                                     feedback};
    Gpu& gpu = canvas_.gpu;
    pass_ = gpu.make(vkCreateRenderPass2, vkDestroyRenderPass,
                     {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2, nullptr, 0,
                      static_cast<uint32_t>(attachments_.size()), attachments_.data(), 1, &subpass,
                      dependencies.size(), dependencies.data()});
    const uint32_t size = canvas_.target.spec().size;
    framebuffer_ = gpu.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                            {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass_,
                             static_cast<uint32_t>(views_.size()), views_.data(), size, size, 1});
  }

  void begin_classic(Commands& commands) const {
    const VkRenderPassBeginInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     nullptr,
                                     pass_,
                                     framebuffer_,
                                     canvas_.target.area(),
                                     static_cast<uint32_t>(clears_.size()),
                                     clears_.data()};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
  }

  void begin_dynamic(Commands& commands) const {
    const auto describe = [](const Use& use) {
      VkRenderingAttachmentInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                     .imageLayout = use.layout,
                                     .loadOp = use.load,
                                     .storeOp = use.store};
      if (!use.image) return info;
      info.imageView = use.image->view;
      info.clearValue = clear_value(*use.image);
      return info;
    };
    std::vector<VkRenderingAttachmentInfo> colors;
    for (const Use& use : uses_.colors) colors.push_back(describe(use));
    const VkRenderingAttachmentInfo depth = describe(uses_.depth);
    VkRenderingAttachmentInfo stencil = depth;
    stencil.imageLayout = uses_.depth.stencil_layout.value_or(depth.imageLayout);
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = canvas_.target.area(),
                               .layerCount = 1,
                               .colorAttachmentCount = static_cast<uint32_t>(colors.size()),
                               .pColorAttachments = colors.data(),
                               .pDepthAttachment = &depth,
                               .pStencilAttachment = &stencil};
    vkCmdBeginRendering(commands, &info);
  }

  static VkSubpassDependency2 outer(uint32_t from, uint32_t to) {
    const auto stages = [](uint32_t subpass) -> VkPipelineStageFlags {
      return subpass == 0 ? VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT : VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    };
    return {VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2,
            nullptr,
            from,
            to,
            stages(from),
            stages(to),
            VK_ACCESS_MEMORY_WRITE_BIT,
            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  }

  Canvas& canvas_;
  Uses uses_;
  std::vector<VkAttachmentDescription2> attachments_;
  std::vector<VkImageView> views_;
  std::vector<VkClearValue> clears_;
  VkRenderPass pass_ = VK_NULL_HANDLE;
  VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
};

TargetSpec kind_with(bool depth) {
  return {.dynamic = TargetSpec::parse(arguments().pass).dynamic, .depth = depth};
}

Use cleared(const Image& image) { return {&image, image.layout, VK_ATTACHMENT_LOAD_OP_CLEAR}; }

void clear_corner(Commands& commands, VkImageAspectFlags aspects, uint32_t color,
                  VkClearValue value) {
  const VkClearAttachment attachment{aspects, color, value};
  const VkClearRect corner{{{4, 4}, {24, 24}}, 0, 1};
  vkCmdClearAttachments(commands, 1, &attachment, 1, &corner);
  commands.did("clear");
}

void several_colors() {
  Canvas canvas(kind_with(false));
  const Image first(canvas.gpu);
  const Image third(canvas.gpu);
  const CustomPass pass(canvas, {.colors = {cleared(first), {}, {&third}}});
  VkPipeline pipeline = pass.pipeline({"triangles.vert", "outputs.frag"});
  run_frames(canvas.gpu, [&](Commands& commands) {
    pass.record(commands, pipeline, [&] {
      commands.draws(2);
      clear_corner(commands, VK_IMAGE_ASPECT_COLOR_BIT, 2, {.color = {{1, 0, 1, 1}}});
      commands.draws(2);
    });
  });
  state_results(canvas.gpu, {&first, &third});
}

// A depth-only pass, and then one that draws in colour where its depth and stencil allow.
// `reading` gives the second pass's layouts and store.
void after_depth_pass(Use reading) {
  Canvas canvas(kind_with(true));
  const Image color(canvas.gpu);
  const Image depth(canvas.gpu, {.format = depth_format, .layout = depth_writable});
  reading.image = &depth;
  const CustomPass first(canvas, {.depth = cleared(depth)});
  const CustomPass second(canvas, {.colors = {cleared(color)}, .depth = reading});
  VkPipeline writes = first.pipeline({"triangles.vert"});
  VkPipelineDepthStencilStateCreateInfo tests{};
  VkPipeline reads = second.pipeline({"triangles.vert", "tint.frag"}, [&](auto& info) {
    tests = *info.pDepthStencilState;
    tests.depthWriteEnable = VK_FALSE;
    tests.depthCompareOp = VK_COMPARE_OP_GREATER;
    tests.front.reference = tests.back.reference = 6;
    if (!reading.stencil_layout) tests.front.writeMask = tests.back.writeMask = 0;
    info.pDepthStencilState = &tests;
  });
  // A classic pass changes the layouts itself.
  const auto change = [&](Commands& commands, bool back) {
    if (!canvas.target.spec().dynamic) return;
    const VkImageLayout both = reading.stencil_layout
                                   ? VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL
                                   : reading.layout;
    change_layout(commands, depth.handle, depth.range(), back ? both : depth.layout,
                  back ? depth.layout : both);
  };
  run_frames(canvas.gpu, [&](Commands& commands) {
    first.record(commands, writes, [&] {
      commands.draws(3);
      clear_corner(commands, depth.aspects, 0, {.depthStencil = {0.5F, 0}});
      commands.draws(2);
    });
    change(commands, false);
    second.record(commands, reads, [&] { commands.draws(6); });
    change(commands, true);
  });
  state_results(canvas.gpu, {&color, &depth});
}

void read_only_depth() {
  after_depth_pass({.layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL,
                    .store = VK_ATTACHMENT_STORE_OP_NONE});
}

void stencil_layout() {
  after_depth_pass({.layout = VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL,
                    .stencil_layout = VK_IMAGE_LAYOUT_STENCIL_ATTACHMENT_OPTIMAL});
}

// A pipeline that reads an input attachment, and the set that binds it.
struct Echo {
  Echo(Gpu& gpu, const CustomPass& pass, const Use& input) {
    constexpr VkDescriptorType type = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    const VkDescriptorSetLayoutBinding binding{0, type, 1, VK_SHADER_STAGE_FRAGMENT_BIT};
    VkDescriptorSetLayout set_layout =
        gpu.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                 {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &binding});
    layout = gpu.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                      {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 1,
                       &Gpu::push_range});
    const VkDescriptorPoolSize one{type, 1};
    VkDescriptorPool pool =
        gpu.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                 {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &one});
    const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                 nullptr, pool, 1, &set_layout};
    check(vkAllocateDescriptorSets(gpu.device, &allocation, &set));
    const VkDescriptorImageInfo image{VK_NULL_HANDLE, input.image->view, input.layout};
    const VkWriteDescriptorSet update{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 0, 0, 1, type, &image};
    vkUpdateDescriptorSets(gpu.device, 1, &update, 0, nullptr);
    pipeline =
        pass.pipeline({"triangles.vert", "echo.frag"}, [&](auto& info) { info.layout = layout; });
  }

  void bind_input(Commands& commands) const {
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0,
                            nullptr);
  }

  VkPipelineLayout layout;
  VkDescriptorSet set = VK_NULL_HANDLE;
  VkPipeline pipeline;
};

// The first pass reads what it draws to, and the second reads the first's picture.
void input_attachments() {
  Canvas canvas(TargetSpec{});
  Gpu& gpu = canvas.gpu;
  const Image source(gpu, {.extra_usage = VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT});
  const Image copy(gpu);
  const Use own = cleared(source);
  const Use other{&source, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
  const CustomPass looping(canvas, {.colors = {own}, .input = own});
  const CustomPass reading(canvas, {.colors = {cleared(copy)}, .input = other});
  const Echo of_itself(gpu, looping, own);
  const Echo of_source(gpu, reading, other);
  run_frames(gpu, [&](Commands& commands) {
    looping.record(commands, of_itself.pipeline, [&] {
      of_itself.bind_input(commands);
      for (int i = 0; i < 3; ++i) {
        const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                      feedback.srcAccessMask, feedback.dstAccessMask};
        vkCmdPipelineBarrier(commands, feedback.srcStageMask, feedback.dstStageMask,
                             feedback.dependencyFlags, 1, &barrier, 0, nullptr, 0, nullptr);
        commands.draw();
      }
    });
    reading.record(commands, of_source.pipeline, [&] {
      of_source.bind_input(commands);
      commands.draws(3);
    });
  });
  state_results(gpu, {&source, &copy});
}

const Scene attachment_scenes[] = {
    {"several_colors", "two colour attachments, an unused one between them, and a clear of one",
     several_colors},
    {"read_only_depth", "a depth-only pass, then one that only reads its depth", read_only_depth},
    {"stencil_layout", "a depth-only pass, then one that reads depth and writes stencil",
     stencil_layout},
    {"input_attachments", "a pass that reads its own target after barriers, and one that reads it",
     input_attachments},
};

}  // namespace
}  // namespace scenes
