#include "layer/vulkan/commands/command_buffer.h"

namespace drawmeter::vulkan {
namespace {

// VK_RENDERING_CONTENTS_INLINE_BIT_KHR, which older headers lack.
constexpr VkRenderingFlags inline_contents_too = 0x10;

// DXVK wraps each command buffer and each pass in a label, and nests those among the game's own in
// whichever order they begin. One marker of the game's would then have several paths.
bool is_dxvk_wrapper(std::string_view label) {
  if (label == "Graphics commands") return true;
  for (const std::string_view kind : {"Color pass ", "Depth pass ", "Render pass "}) {
    if (!label.starts_with(kind)) continue;
    const size_t end = label.find_first_not_of("0123456789", kind.size());
    return end > kind.size() && label.ends_with(')') && label.substr(end).starts_with(" (");
  }
  return false;
}

}  // namespace

constinit LastingHandleMap<CommandBuffer> CommandBuffer::all_buffers;

CommandBuffer::CommandBuffer(Device& device, VkCommandBuffer handle, const CommandPool& pool,
                             bool secondary)
    : device_(device),
      handle_(handle),
      pool_(pool),
      secondary_(secondary),
      recorder_(device.session.options()),
      stamper_(device, handle),
      query_writer_(device, handle, pool.family.index, secondary) {
  if (secondary) device.counters.rule_out_whole_buffers();
  if (device.gpu.under_dxvk) has_met_dxvk = true;
  all_buffers.map.set(key_of(handle), this);
}

CommandBuffer::~CommandBuffer() { all_buffers.map.erase(key_of(handle_)); }

const Family& CommandBuffer::family() const { return pool_.family; }

void CommandBuffer::begin(const VkCommandBufferBeginInfo& info) {
  std::shared_ptr<QuerySet> former = std::move(recorded_.queries);
  recorded_ = {.simultaneous = (info.flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT) != 0,
               .obstacle = pool_.is_protected ? Unmeasured::protected_work : pool_.family.obstacle};
  // The host cannot reset the queries of a buffer that may still be running.
  if (!recorded_.obstacle && recorded_.simultaneous && !pool_.family.wraps) {
    recorded_.obstacle = Unmeasured::no_readback;
  }
  query_writer_.reset();
  recording_ = device_.guarded([&] {
    graphics_ = compute_ = rays_ = &ShaderSet::none();
    shader_objects_ = {};
    if (Tagger::is_wanted(device_.session.options())) {
      tagging = std::make_unique<Tagging>(device_, recorder_);
    }
    suspends_ = false;
    hidden_labels_.clear();
    recorded_.queries = QuerySet::renew(std::move(former), device_.query_pools);
    stamper_.begin(*recorded_.queries);
    // A primary's flag and inheritance info mean nothing, and the pointer may be garbage.
    const bool in_pass =
        secondary_ && info.flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
    if (in_pass) continue_pass(*info.pInheritanceInfo);
    only_draws_ = in_pass;
    if (device_.overrider) skipper_ = device_.overrider->make_skipper();
    const bool stamped = wants_stamps(info.flags);
    const bool one_time = info.flags & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
    const auto* inherited = secondary_ ? info.pInheritanceInfo : nullptr;
    recorder_.begin(
        {.writer = stamped ? &stamper_ : nullptr,
         .cpu_sink = device_.session.cpu_sink(),
         .secondary = secondary_,
         .in_pass = in_pass,
         .query_writer =
             stamped ? query_writer_.start(recorded_.queries->counters, inherited) : nullptr,
         .plan = one_time ? device_.session.frames().plan() : Plan()});
  });
}

void CommandBuffer::give_up() {
  recording_ = false;
  query_writer_.cut();
}

bool CommandBuffer::wants_stamps(VkCommandBufferUsageFlags usage) {
  // A buffer without stamps can be timed from outside later, but only if its family can wrap it.
  const bool one_time = usage & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT && pool_.family.wraps;
  if (recorded_.obstacle || device_.is_lost() ||
      !device_.session.frames().wants_stamps(!one_time)) {
    return false;
  }
  // Two executions would write the same queries with no reset between: a secondary may run twice
  // in one pass, and a primary on two queues at once.
  if (recorded_.simultaneous && (secondary_ || pool_.family.several_queues)) return false;
  if (device_.capabilities.host_reset && !recorded_.simultaneous) return true;
  // A stamp cannot be taken back, so there must be a way to reset its query whatever fails later.
  recorded_.queries->resetter = pool_.family.own_commands->reserve();
  return recorded_.queries->resetter != nullptr;
}

void CommandBuffer::continue_pass(const VkCommandBufferInheritanceInfo& inherited) {
  uint32_t view_mask = 0;
  if (const auto pass = device_.render_passes.find(inherited.renderPass)) {
    view_mask = pass->subpass(inherited.subpass).view_mask;
  } else if (const auto* rendering = find_in_chain<VkCommandBufferInheritanceRenderingInfo>(
                 inherited.pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO)) {
    view_mask = rendering->viewMask;
  }
  stamper_.enter_subpass({view_mask});
  query_writer_.enter_subpass(view_mask);
}

void CommandBuffer::end() {
  if (skipper_ && skipper_->in_skipped_label()) device_.guarded(warn_of_late_label);
  record([&] { recorded_.recording = recorder_.finish(); });
  if (!recorded_.recording && !device_.session.is_off()) {
    device_.guarded([] {
      log_once(
          "the recording of a command buffer was interrupted, so its work is not measured; check "
          "the program with the validation layer");
    });
  }
  if (recorded_.queries) recorded_.queries->settle();
  query_writer_.end_all();
  recording_ = false;
}

bool CommandBuffer::begin_pass(const VkRenderPassBeginInfo& info, VkSubpassContents contents) {
  std::unique_ptr<SplitPass> split;
  subpass_ = 0;
  suspends_ = false;
  render_pass_ = device_.render_passes.find(info.renderPass);
  if (!render_pass_) give_up();
  query_writer_.approach_pass(render_pass_ && render_pass_->subpass_count() == 1 &&
                              contents == VK_SUBPASS_CONTENTS_INLINE);
  record([&] {
    const auto framebuffer = device_.framebuffers.find(info.framebuffer);
    std::span<const VkImageView> views;
    if (framebuffer) views = *framebuffer;
    if (const auto* imageless = find_in_chain<VkRenderPassAttachmentBeginInfo>(
            info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
        imageless && views.empty()) {
      views = {imageless->pAttachments, imageless->attachmentCount};
    }
    if (tagging) tagging->outputs.begin(*render_pass_, views);
    attachments_.clear();
    for (const uint32_t index : render_pass_->drawn()) {
      if (index < views.size()) attachments_.push_back(views[index]);
    }
    begin_recorded_pass(info.renderArea.extent);
    if (splits_passes() && contents == VK_SUBPASS_CONTENTS_INLINE) {
      split = SplitPass::of(info, render_pass_);
    }
  });
  return recording_ && enter_pass({render_pass_->subpass(0).view_mask,
                                   contents != VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS},
                                  std::move(split));
}

bool CommandBuffer::begin_pass(const VkRenderingInfo& info) {
  std::unique_ptr<SplitPass> split;
  suspends_ = info.flags & VK_RENDERING_SUSPENDING_BIT;
  if (suspends_) device_.counters.rule_out_whole_buffers();
  query_writer_.approach_pass(info.flags == 0);
  record([&] {
    if (tagging) tagging->outputs.begin(info);
    if (info.flags & VK_RENDERING_RESUMING_BIT) {
      // A buffer that only resumes and suspends may run twice in one pass.
      if (recorded_.simultaneous && !recorder_.has_work()) recorder_.stop_stamping();
      if (splits_passes()) split = SplitPass::of(info);
      return recorder_.resume_pass();
    }
    attachments_.clear();
    for (const auto& color : std::span(info.pColorAttachments, info.colorAttachmentCount)) {
      attachments_.push_back(color.imageView);
    }
    const bool has_depth = info.pDepthAttachment && info.pDepthAttachment->imageView;
    if (const auto* depth = has_depth ? info.pDepthAttachment : info.pStencilAttachment) {
      attachments_.push_back(depth->imageView);
    }
    begin_recorded_pass(info.renderArea.extent);
    if (splits_passes()) split = SplitPass::of(info);
  });
  const bool only_secondaries = info.flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT &&
                                !(info.flags & inline_contents_too);
  return recording_ && enter_pass({info.viewMask, !only_secondaries}, std::move(split));
}

void CommandBuffer::begin_recorded_pass(VkExtent2D size) {
  device_.targets.describe(size, attachments_, target_);
  recorder_.begin_pass(target_);
  if (tagging) tagging->tag();
}

bool CommandBuffer::enter_pass(const Stamper::Subpass& subpass, std::unique_ptr<SplitPass> split) {
  query_writer_.enter_subpass(subpass.view_mask);
  if (!split) {
    stamper_.enter_subpass(subpass);
    return false;
  }
  stamper_.enter_split_pass(subpass.view_mask, std::move(split));
  return true;
}

bool CommandBuffer::splits_passes() const {
  return device_.session.options().isolate && recorder_.stamps_draws();
}

void CommandBuffer::next_subpass(VkSubpassContents contents) {
  const RenderPass::Subpass subpass = render_pass_->subpass(++subpass_);
  if (tagging) tagging->outputs.enter(*render_pass_, subpass_);
  const bool takes_commands = contents != VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS;
  if (subpass.starts_with_work) {
    recorder_.next_subpass();
  } else {
    recorder_.barrier();
    if (!takes_commands) recorder_.stamp_early();
  }
  stamper_.enter_subpass({subpass.view_mask, takes_commands});
  query_writer_.enter_subpass(subpass.view_mask);
}

void CommandBuffer::end_pass() {
  stamper_.approach_end_of_pass();
  record([&] { suspends_ ? recorder_.suspend_pass() : recorder_.end_pass(); });
  if (tagging) record([&] { tagging->tag(); });
  query_writer_.leave_pass();
  stamper_.leave_pass();
  render_pass_.reset();
}

void CommandBuffer::execute(std::span<const VkCommandBuffer> secondaries) {
  query_writer_.end_all();
  size_t passed_on = 0;
  const auto pass_on = [&](size_t end) {
    if (end == passed_on) return;
    device_.next.CmdExecuteCommands(handle_, static_cast<uint32_t>(end - passed_on),
                                    &secondaries[passed_on]);
    passed_on = end;
  };
  for (size_t i = 0; i < secondaries.size(); ++i) {
    const CommandBuffer* secondary = find(secondaries[i]);
    const Recorded child = secondary ? secondary->recorded_ : Recorded{};
    recording_ &= child.recording != nullptr;
    record([&] {
      if (recorder_.stamps_before(*child.recording)) pass_on(i);
      recorder_.execute(child.recording);
    });
    // Its queries must be reset even if this buffer is not measured.
    if (child.queries && recorded_.queries) {
      device_.guarded([&] { recorded_.queries->add_secondary(child.queries); });
    }
  }
  pass_on(secondaries.size());
}

void CommandBuffer::bind_pipeline(VkPipelineBindPoint point, VkPipeline pipeline) {
  const ShaderSet* known = device_.shaders.pipelines.find(key_of(pipeline));
  const ShaderSet* shaders = known ? known : &ShaderSet::none();
  device_.shaders.note_bound(pipeline);
  if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
    graphics_ = shaders;
    query_writer_.note_graphics_pipeline();
    shader_objects_ = {};
  } else if (point == VK_PIPELINE_BIND_POINT_COMPUTE) {
    compute_ = shaders;
  } else if (point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR) {
    rays_ = shaders;
  }
}

void CommandBuffer::bind_shaders(uint32_t count, const VkShaderStageFlagBits* stages,
                                 const VkShaderEXT* shaders) {
  bool binds_graphics = false;
  for (uint32_t i = 0; i < count; ++i) {
    const ShaderSet* shader =
        shaders ? device_.shaders.shader_objects.find(key_of(shaders[i])) : nullptr;
    const std::optional<Stage> column = column_of(stages[i]);
    if (column == Stage::cs) {
      compute_ = shader ? shader : &ShaderSet::none();
    } else if (column) {
      shader_objects_[static_cast<size_t>(*column)] = shader;
      binds_graphics = true;
    }
  }
  if (!binds_graphics) return;
  ShaderHashes hashes{};
  std::string_view name;
  for (size_t column = 0; column < hashes.size(); ++column) {
    const ShaderSet* shader = shader_objects_[column];
    if (!shader) continue;
    hashes[column] = shader->hashes[column];
    const bool is_fragment = column == static_cast<size_t>(Stage::fs);
    if (!shader->name.empty() && (name.empty() || is_fragment)) name = shader->name;
  }
  graphics_ = &ShaderSet::of(hashes, 0, name);
}

void CommandBuffer::push_label(const char* text) {
  const std::string_view label = text ? text : "";
  if (device_.gpu.under_dxvk && hidden_labels_.emplace_back(is_dxvk_wrapper(label))) return;
  recorder_.push_label(label);
  if (skipper_) skipper_->push_label(label);
}

void CommandBuffer::pop_label() {
  const bool hidden = !hidden_labels_.empty() && hidden_labels_.back();
  if (!hidden_labels_.empty()) hidden_labels_.pop_back();
  if (hidden) return;
  recorder_.pop_label();
  if (skipper_) skipper_->pop_label();
}

void CommandBuffer::flag_joined_draw() {
  if (device_.session.options().mode != Mode::draw || !recorder_.stamps_draws()) return;
  record([&] { recorder_.flag_event(flag::joined); });
}

void CommandBuffer::begin_scope() {
  if (stamper_.can_split()) recorder_.stamp_early();
  stamper_.begin_scope();
}

void CommandBuffer::begin_query(VkQueryPool pool) {
  query_writer_.note_program_query(pool, true);
  begin_scope();
}

void CommandBuffer::end_query(VkQueryPool pool) {
  query_writer_.note_program_query(pool, false);
  end_scope();
}

void CommandBuffer::forbid_stamps(bool forbidden) {
  stamper_.forbid_stamps(forbidden);
  query_writer_.forbid(forbidden);
}

}  // namespace drawmeter::vulkan
