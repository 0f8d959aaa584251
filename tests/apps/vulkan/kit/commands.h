#pragma once

#include <vector>

#include "tests/apps/vulkan/kit/gpu.h"
#include "tests/apps/vulkan/kit/ledger.h"

namespace scenes {

inline constexpr VkCommandBufferUsageFlags one_time = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
inline constexpr VkCommandBufferUsageFlags reused = 0;
inline constexpr VkCommandBufferUsageFlags simultaneous =
    VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;

// Rounds of arithmetic that each vertex, fragment or invocation does.
struct Work {
  uint32_t vertex = 0;
  uint32_t fragment = 0;
  uint32_t compute = 0;
};

// A command buffer, and the list of what was recorded in it.
class Commands {
 public:
  explicit Commands(Gpu& gpu, VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY);
  Commands(Gpu& gpu, const Queue& queue,
           VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY);

  operator VkCommandBuffer() const { return handle_; }
  const Queue& queue() const { return *queue_; }
  VkDevice device() const { return queue_->device; }
  const Steps& steps() const { return steps_; }

  void begin(VkCommandBufferUsageFlags flags = 0,
             const VkCommandBufferInheritanceInfo* inheritance = nullptr);
  void end();
  void free();

  // For the ledger: notes an event that the scene has recorded by a call of its own.
  void did(std::string_view type, uint64_t count = 0, uint64_t times = 1);
  void did(Step::Kind kind) { steps_.push_back({kind}); }

  // Sets the push constants, with a seed that makes the next event's results its own.
  void vary(Work work = {});
  void bind(VkPipeline pipeline);
  void draw(uint32_t vertices = 3, uint32_t instances = 1, Work work = {});
  // Draws 3, 6, 9, ... vertices, so that each row can be told from its neighbours.
  void draws(uint32_t count);
  void execute(const std::vector<const Commands*>& secondaries);
  // Everything before, then everything after.
  void barrier();
  void begin_label(const char* text);
  void end_label();

 private:
  Gpu* gpu_;
  const Queue* queue_;
  VkCommandBuffer handle_ = VK_NULL_HANDLE;
  Steps steps_;
  uint32_t seed_ = 0;
};

// One VkSubmitInfo.
struct Batch {
  std::vector<const Commands*> buffers;
  VkSemaphore wait = VK_NULL_HANDLE;  // A timeline.
  uint64_t wait_value = 0;
  const void* next = nullptr;
};

// One call of vkQueueSubmit, or with --submit2 of vkQueueSubmit2.
void submit(const Queue& queue, const std::vector<Batch>& batches, VkFence fence = VK_NULL_HANDLE);
void submit_and_wait(const std::vector<const Commands*>& buffers);

using Recorder = std::function<void(Commands&)>;
// A buffer that begins with a barrier and holds what `record` adds.
Commands recorded(Gpu& gpu, VkCommandBufferUsageFlags flags, const Recorder& record);
// Records such a buffer, runs it, and frees it.
void run_once(Gpu& gpu, const Recorder& record);

}  // namespace scenes
