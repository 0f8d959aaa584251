// Hooks on the life of command buffers, and on the commands that the generator cannot write.
#include "layer/vulkan/commands/command_buffer.h"

namespace drawmeter::vulkan::hooks {
namespace {

const DeviceTable& end_pass(VkCommandBuffer handle) {
  if (CommandBuffer* commands = CommandBuffer::find(handle)) commands->end_pass();
  return Device::of(handle).next;
}

// Returns whether the pass has been begun in the program's stead.
template <class... Arguments>
bool begin_pass(VkCommandBuffer handle, const Arguments&... arguments) {
  CommandBuffer* commands = CommandBuffer::find(handle);
  return commands && commands->begin_pass(arguments...);
}

}  // namespace

VkResult create_command_pool(VkDevice handle, const VkCommandPoolCreateInfo* info,
                             const VkAllocationCallbacks* allocator, VkCommandPool* pool) {
  Device& device = Device::of(handle);
  return device.remember(device.next.CreateCommandPool(handle, info, allocator, pool), [&] {
    device.command_pools.set(
        *pool, std::make_shared<CommandPool>(device.families.at(info->queueFamilyIndex),
                                             info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT));
  });
}

void destroy_command_pool(VkDevice handle, VkCommandPool pool,
                          const VkAllocationCallbacks* allocator) {
  Device& device = Device::of(handle);
  device.guarded([&] { device.command_pools.erase(pool); });
  device.next.DestroyCommandPool(handle, pool, allocator);
}

VkResult allocate_command_buffers(VkDevice handle, const VkCommandBufferAllocateInfo* info,
                                  VkCommandBuffer* buffers) {
  Device& device = Device::of(handle);
  return device.remember(device.next.AllocateCommandBuffers(handle, info, buffers), [&] {
    const std::shared_ptr<CommandPool> pool = device.command_pools.find(info->commandPool);
    for (VkCommandBuffer buffer : std::span(buffers, pool ? info->commandBufferCount : 0)) {
      pool->buffers.try_emplace(buffer, device, buffer, *pool,
                                info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    }
  });
}

void free_command_buffers(VkDevice handle, VkCommandPool pool, uint32_t count,
                          const VkCommandBuffer* buffers) {
  Device& device = Device::of(handle);
  device.guarded([&] {
    const std::shared_ptr<CommandPool> known = device.command_pools.find(pool);
    for (uint32_t i = 0; known && i < count; ++i) known->buffers.erase(buffers[i]);
  });
  device.next.FreeCommandBuffers(handle, pool, count, buffers);
}

// Resets need no hook: a buffer that was reset cannot run again without coming through here.
VkResult begin_command_buffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo* info) {
  const VkResult result = Device::of(handle).next.BeginCommandBuffer(handle, info);
  CommandBuffer* commands = CommandBuffer::find(handle);
  if (commands && result == VK_SUCCESS) commands->begin(*info);
  return result;
}

VkResult end_command_buffer(VkCommandBuffer handle) {
  if (CommandBuffer* commands = CommandBuffer::find(handle)) commands->end();
  return Device::of(handle).next.EndCommandBuffer(handle);
}

void cmd_execute_commands(VkCommandBuffer handle, uint32_t count, const VkCommandBuffer* buffers) {
  CommandBuffer* commands = CommandBuffer::find(handle);
  if (commands) return commands->execute({buffers, count});
  Device::of(handle).next.CmdExecuteCommands(handle, count, buffers);
}

void cmd_begin_render_pass(VkCommandBuffer handle, const VkRenderPassBeginInfo* info,
                           VkSubpassContents contents) {
  if (begin_pass(handle, *info, contents)) return;
  Device::of(handle).next.CmdBeginRenderPass(handle, info, contents);
}

void cmd_begin_render_pass2(VkCommandBuffer handle, const VkRenderPassBeginInfo* info,
                            const VkSubpassBeginInfo* subpass) {
  if (begin_pass(handle, *info, subpass->contents)) return;
  Device::of(handle).next.CmdBeginRenderPass2(handle, info, subpass);
}

void cmd_begin_rendering(VkCommandBuffer handle, const VkRenderingInfo* info) {
  if (begin_pass(handle, *info)) return;
  Device::of(handle).next.CmdBeginRendering(handle, info);
}

void cmd_end_render_pass(VkCommandBuffer handle) { end_pass(handle).CmdEndRenderPass(handle); }

void cmd_end_render_pass2(VkCommandBuffer handle, const VkSubpassEndInfo* info) {
  end_pass(handle).CmdEndRenderPass2(handle, info);
}

void cmd_end_rendering(VkCommandBuffer handle) { end_pass(handle).CmdEndRendering(handle); }

void cmd_end_rendering2_khr(VkCommandBuffer handle, const void* info) {
  end_pass(handle).CmdEndRendering2KHR(handle, info);
}

}  // namespace drawmeter::vulkan::hooks
