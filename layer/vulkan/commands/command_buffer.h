// One of the program's command buffers.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "layer/vulkan/commands/query_writer.h"
#include "layer/vulkan/commands/stamper.h"
#include "layer/vulkan/commands/tagging.h"
#include "layer/vulkan/device.h"
#include "measure/record/recorder.h"
#include "measure/skipper.h"

namespace drawmeter::vulkan {

// What a submit needs of a command buffer.
struct Recorded {
  std::shared_ptr<const Recording> recording;  // Null if we had to give it up.
  std::shared_ptr<QuerySet> queries;
  bool simultaneous = false;
  std::optional<Unmeasured> obstacle;
};

// Hooks call it before they pass the program's command on.
class CommandBuffer {
 public:
  // Null for a buffer of a device that is not measured.
  [[gnu::always_inline]] static CommandBuffer* find(VkCommandBuffer handle) {
    return all_buffers.map.find(key_of(handle));
  }

  static CommandBuffer* find_if_dxvk(VkCommandBuffer handle) {
    CommandBuffer* commands = has_met_dxvk.load(std::memory_order_relaxed) ? find(handle) : nullptr;
    return commands && commands->device_.gpu.under_dxvk ? commands : nullptr;
  }

  CommandBuffer(Device& device, VkCommandBuffer handle, const CommandPool& pool, bool secondary);
  CommandBuffer(const CommandBuffer&) = delete;
  ~CommandBuffer();

  Device& device() const { return device_; }
  const Recorded& recorded() const { return recorded_; }
  const Family& family() const;

  // Runs `step` if a recording is under way. A failure of ours ends that recording, not the buffer.
  template <class Step>
  void record(Step&& step) {
    // It stays false if the program unwinds through the step.
    if (!std::exchange(recording_, false)) return;
    recording_ = guarded(device_.session, step);
    if (!recording_) give_up();
  }

  // These six are safe by themselves; the rest go through record().
  void begin(const VkCommandBufferBeginInfo& info);
  void end();
  // They return whether they have begun the pass themselves.
  bool begin_pass(const VkRenderPassBeginInfo& info, VkSubpassContents contents);
  bool begin_pass(const VkRenderingInfo& info);
  void end_pass();
  // Passes the call on too, since stamps may have to go between the secondaries.
  void execute(std::span<const VkCommandBuffer> secondaries);

  // Where a draw gets no row, this is all that its hook need do. It is safe by itself.
  [[gnu::always_inline]] bool count_draw() {
    return recording_ && !tagging && graphics_->is_used() && recorder_.count_event();
  }
  [[gnu::always_inline]] void draw(EventType type, uint64_t count) {
    recorder_.note_shaders(graphics_);
    recorder_.event<Stamper>(type, count, graphics_);
  }
  void dispatch(EventType type, uint64_t groups) {
    recorder_.note_shaders(compute_);
    recorder_.event<Stamper>(type, groups * compute_->group_size, compute_);
  }
  void trace(EventType type, uint64_t rays) {
    recorder_.note_shaders(rays_);
    recorder_.event<Stamper>(type, rays, rays_);
  }
  void work(EventType type) {
    recorder_.event<Stamper>(type, 0, nullptr);
    if (type == EventType::copy) stamper_.note_copy();
  }
  void barrier() { recorder_.barrier(); }
  void next_subpass(VkSubpassContents contents);

  void bind_pipeline(VkPipelineBindPoint point, VkPipeline pipeline);
  void bind_shaders(uint32_t count, const VkShaderStageFlagBits* stages,
                    const VkShaderEXT* shaders);

  void push_label(const char* text);
  void pop_label();
  void begin_scope();
  void end_scope() { stamper_.end_scope(); }
  void begin_query(VkQueryPool pool);
  void end_query(VkQueryPool pool);
  void forbid_stamps(bool forbidden);

  // For DXVK's multi-draws. Its shaders never read DrawIndex, and where a driver has no multi-draw
  // it makes the single draws itself. These two are safe by themselves.
  bool parts_draws() const {
    return recording_ && splits_passes() && device_.session.options().mode == Mode::draw;
  }
  void flag_joined_draw();

  CallStart recording_began;
  std::unique_ptr<Tagging> tagging;  // Null unless the options ask for tags.

 private:
  friend struct Skipping;

  static constinit LastingHandleMap<CommandBuffer> all_buffers;
  static inline constinit std::atomic<bool> has_met_dxvk{false};

  void give_up();
  bool wants_stamps(VkCommandBufferUsageFlags usage);
  void continue_pass(const VkCommandBufferInheritanceInfo& inherited);
  void begin_recorded_pass(VkExtent2D size);
  bool enter_pass(const Stamper::Subpass& subpass, std::unique_ptr<SplitPass> split);
  bool splits_passes() const;

  Device& device_;
  VkCommandBuffer handle_;
  const CommandPool& pool_;
  const bool secondary_;
  bool recording_ = false;
  Recorder recorder_;
  Stamper stamper_;
  CommandQueryWriter query_writer_;
  Recorded recorded_;

  const ShaderSet* graphics_ = nullptr;
  const ShaderSet* compute_ = nullptr;
  const ShaderSet* rays_ = nullptr;
  std::array<const ShaderSet*, stage_names.size()> shader_objects_{};

  std::shared_ptr<const RenderPass> render_pass_;
  uint32_t subpass_ = 0;
  bool suspends_ = false;
  std::vector<bool> hidden_labels_;   // For each that DXVK has open.
  std::unique_ptr<Skipper> skipper_;  // Only under `override=skip`.
  bool only_draws_ = false;           // A secondary that can be left out as a whole.
  // Kept for their memory.
  std::vector<VkImageView> attachments_;
  std::string target_;
};

// The program keeps its threads apart on a pool.
class CommandPool {
 public:
  CommandPool(const Family& family, bool is_protected)
      : family(family), is_protected(is_protected) {}

  const Family& family;
  const bool is_protected;
  std::unordered_map<VkCommandBuffer, CommandBuffer> buffers;
};

// The body of most command hooks: tells the buffer what happens, and returns the way down.
template <class Observe>
const DeviceTable& observe(CommandBuffer* commands, VkCommandBuffer handle, Observe&& observer) {
  if (!commands) [[unlikely]] {
    return Device::of(handle).next;
  }
  commands->record([&] { observer(*commands); });
  return commands->device().next;
}

}  // namespace drawmeter::vulkan
