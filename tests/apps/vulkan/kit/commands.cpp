#include "tests/apps/vulkan/kit/commands.h"

#include <deque>

namespace scenes {
namespace {

struct Constants {
  uint32_t seed;
  Work work;
};
static_assert(sizeof(Constants) == Gpu::push_range.size);

std::vector<VkCommandBuffer> handles_of(const std::vector<const Commands*>& buffers) {
  std::vector<VkCommandBuffer> handles;
  handles.reserve(buffers.size());
  for (const Commands* buffer : buffers) handles.push_back(*buffer);
  return handles;
}

void submit1(const Queue& queue, const std::vector<Batch>& batches, VkFence fence) {
  static constexpr VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  std::deque<std::vector<VkCommandBuffer>> buffers;
  std::deque<VkTimelineSemaphoreSubmitInfo> values;
  std::vector<VkSubmitInfo> infos;
  for (const Batch& batch : batches) {
    buffers.push_back(handles_of(batch.buffers));
    values.push_back(
        {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, batch.next, 1, &batch.wait_value});
    infos.push_back({.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                     .pNext = batch.wait ? &values.back() : batch.next,
                     .waitSemaphoreCount = batch.wait ? 1U : 0U,
                     .pWaitSemaphores = &batch.wait,
                     .pWaitDstStageMask = &stage,
                     .commandBufferCount = static_cast<uint32_t>(batch.buffers.size()),
                     .pCommandBuffers = buffers.back().data()});
  }
  check(vkQueueSubmit(queue.handle, infos.size(), infos.data(), fence));
}

void submit2(const Queue& queue, const std::vector<Batch>& batches, VkFence fence) {
  std::deque<std::vector<VkCommandBufferSubmitInfo>> buffers;
  std::deque<VkSemaphoreSubmitInfo> waits;
  std::vector<VkSubmitInfo2> infos;
  for (const Batch& batch : batches) {
    buffers.emplace_back();
    for (const Commands* buffer : batch.buffers) {
      buffers.back().push_back({VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, *buffer});
    }
    waits.push_back({VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, batch.wait, batch.wait_value,
                     VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT});
    infos.push_back({.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                     .pNext = batch.next,
                     .waitSemaphoreInfoCount = batch.wait ? 1U : 0U,
                     .pWaitSemaphoreInfos = &waits.back(),
                     .commandBufferInfoCount = static_cast<uint32_t>(batch.buffers.size()),
                     .pCommandBufferInfos = buffers.back().data()});
  }
  check(PROMOTED(queue.device, vkQueueSubmit2)(queue.handle, infos.size(), infos.data(), fence));
}

}  // namespace

Commands::Commands(Gpu& gpu, VkCommandBufferLevel level) : Commands(gpu, gpu.queue(), level) {}

Commands::Commands(Gpu& gpu, const Queue& queue, VkCommandBufferLevel level)
    : gpu_(&gpu), queue_(&queue) {
  const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                         queue.pool, level, 1};
  check(vkAllocateCommandBuffers(gpu.device, &info, &handle_));
}

void Commands::begin(VkCommandBufferUsageFlags flags,
                     const VkCommandBufferInheritanceInfo* inheritance) {
  const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, flags,
                                      inheritance};
  check(vkBeginCommandBuffer(handle_, &info));
  steps_.clear();
}

void Commands::end() { check(vkEndCommandBuffer(handle_)); }

void Commands::free() { vkFreeCommandBuffers(gpu_->device, queue_->pool, 1, &handle_); }

void Commands::did(std::string_view type, uint64_t count, uint64_t times) {
  steps_.push_back({Step::Kind::event, type, count, times});
}

void Commands::vary(Work work) {
  const Constants constants{++seed_, work};
  vkCmdPushConstants(handle_, gpu_->layout, Gpu::push_range.stageFlags, 0, sizeof constants,
                     &constants);
}

void Commands::bind(VkPipeline pipeline) {
  vkCmdBindPipeline(handle_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
}

void Commands::draw(uint32_t vertices, uint32_t instances, Work work) {
  vary(work);
  vkCmdDraw(handle_, vertices, instances, 0, 0);
  did("draw", uint64_t{vertices} * instances);
}

void Commands::draws(uint32_t count) {
  for (uint32_t i = 1; i <= count; ++i) draw(3 * i);
}

void Commands::execute(const std::vector<const Commands*>& secondaries) {
  vkCmdExecuteCommands(handle_, secondaries.size(), handles_of(secondaries).data());
  for (const Commands* secondary : secondaries) {
    steps_.insert(steps_.end(), secondary->steps_.begin(), secondary->steps_.end());
  }
}

void Commands::barrier() {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                               VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(handle_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &memory, 0, nullptr, 0, nullptr);
}

void Commands::begin_label(const char* text) {
  const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, text};
  PROC(*gpu_, vkCmdBeginDebugUtilsLabelEXT)(handle_, &label);
}

void Commands::end_label() { PROC(*gpu_, vkCmdEndDebugUtilsLabelEXT)(handle_); }

void submit(const Queue& queue, const std::vector<Batch>& batches, VkFence fence) {
  (arguments().submit2 ? submit2 : submit1)(queue, batches, fence);
  std::vector<const Steps*> steps;
  for (const Batch& batch : batches) {
    for (const Commands* buffer : batch.buffers) steps.push_back(&buffer->steps());
  }
  ledger::submitted(steps);
}

void submit_and_wait(const std::vector<const Commands*>& buffers) {
  const Queue& queue = buffers.front()->queue();
  submit(queue, {{buffers}});
  check(vkQueueWaitIdle(queue.handle));
}

Commands recorded(Gpu& gpu, VkCommandBufferUsageFlags flags, const Recorder& record) {
  Commands commands(gpu);
  commands.begin(flags);
  commands.barrier();
  record(commands);
  commands.end();
  return commands;
}

void run_once(Gpu& gpu, const Recorder& record) {
  Commands commands = recorded(gpu, one_time, record);
  submit_and_wait({&commands});
  commands.free();
}

}  // namespace scenes
