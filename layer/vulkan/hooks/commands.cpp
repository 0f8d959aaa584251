// Hooks on the commands that the generator cannot write.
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

// Resets need no hook: a buffer that was reset cannot run again without coming through here.
VkResult begin_command_buffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo* info) {
  Device& device = Device::of(handle);
  CommandBuffer* commands = CommandBuffer::find(handle);
  if (commands) commands->recording_began = device.session.calls().begin_recording();
  const VkResult result = device.next.BeginCommandBuffer(handle, info);
  if (commands && result == VK_SUCCESS) commands->begin(*info);
  return result;
}

VkResult end_command_buffer(VkCommandBuffer handle) {
  Device& device = Device::of(handle);
  CommandBuffer* commands = CommandBuffer::find(handle);
  if (!commands) return device.next.EndCommandBuffer(handle);
  CallLog& calls = device.session.calls();
  // Of a recording that began on another thread, this one has only the end.
  CallStart began = calls.begin_recording();
  if (began.thread == commands->recording_began.thread) began = commands->recording_began;
  commands->end();
  const VkResult result = device.next.EndCommandBuffer(handle);
  calls.end_recording(began, "vkBeginCommandBuffer");
  return result;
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
