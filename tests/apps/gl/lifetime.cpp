// Scenes for the ways in which contexts move and end, and for a process that also uses Vulkan.
#include <sys/wait.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#include <cstdio>
#include <cstdlib>
#include <future>
#include <thread>

#include "tests/apps/gl/kit.h"

namespace scenes {
namespace {

void draw_frame(Context& context) {
  context.make_current();
  glUseProgram(make_program());
  draw();
  draw(6);
  context.swap();
}

void fork_child() {
  const pid_t child = fork();
  if (child == 0) std::exit(0);
  waitpid(child, nullptr, 0);
}

// Draws a frame, and then does what the words say, in this order.
void ending() {
  Context context;
  if (asked("thread")) {
    std::thread([&] {
      draw_frame(context);
      if (asked("move")) context.release();
    }).join();
  }
  if (!asked("thread") || asked("move")) draw_frame(context);
  if (asked("fork")) fork_child();
  if (asked("doom")) {
    context.destroy();
    draw();
  }
  if (asked("release")) context.release();
  Context other;
  if (asked("switch")) draw_frame(other);
  if (asked("destroy")) context.destroy();
  if (asked("switch")) {
    draw();
    print_pixels();
    print_errors();
  }
  if (asked("close")) Context::close_display();
}
const Scene ending_scene("ending", ending);

// Releases a context with work in it, between two marks on stderr.
void release() {
  Context context;
  context.make_current();
  glUseProgram(make_program());
  draw();
  std::fputs("releasing\n", stderr);
  context.release();
  std::fputs("released\n", stderr);
}
const Scene release_scene("release", release);

// The process ends while another thread has a context with two draws that it never flushed.
void stranded() {
  static Context context;
  static std::promise<void> drawn;
  std::thread([] {
    context.make_current();
    glClear(GL_COLOR_BUFFER_BIT);
    glClear(GL_COLOR_BUFFER_BIT);
    drawn.set_value();
    pause();
  }).detach();
  drawn.get_future().wait();
}
const Scene stranded_scene("stranded", stranded);

// Returns false if there was no memory.
bool was_created(VkResult result) {
  if (result != VK_SUCCESS && result != VK_ERROR_OUT_OF_HOST_MEMORY) std::exit(1);
  return result == VK_SUCCESS;
}

bool submit_vulkan_fill() {
  const VkInstanceCreateInfo instance_info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  VkInstance instance = nullptr;
  if (!was_created(vkCreateInstance(&instance_info, nullptr, &instance))) return false;
  uint32_t one = 1;
  VkPhysicalDevice gpu = nullptr;
  vkEnumeratePhysicalDevices(instance, &one, &gpu);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue_info{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  const VkDeviceCreateInfo device_info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1,
                                       &queue_info};
  VkDevice device = nullptr;
  if (!was_created(vkCreateDevice(gpu, &device_info, nullptr, &device))) return false;

  const VkBufferCreateInfo buffer_info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, 64,
                                       VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  const VkMemoryAllocateInfo memory_info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, 4096};
  VkBuffer buffer{};
  VkDeviceMemory memory{};
  vkCreateBuffer(device, &buffer_info, nullptr, &buffer);
  vkAllocateMemory(device, &memory_info, nullptr, &memory);
  vkBindBufferMemory(device, buffer, memory, 0);

  const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  VkCommandBufferAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandBufferCount = 1};
  vkCreateCommandPool(device, &pool_info, nullptr, &allocation.commandPool);
  VkCommandBuffer commands = nullptr;
  vkAllocateCommandBuffers(device, &allocation, &commands);
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  vkBeginCommandBuffer(commands, &begin);
  vkCmdFillBuffer(commands, buffer, 0, 64, 0);
  vkEndCommandBuffer(commands);
  const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands};
  VkQueue queue = nullptr;
  vkGetDeviceQueue(device, 0, 0, &queue);
  vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE);
  vkQueueWaitIdle(queue);
  return true;
}

// Vulkan and then GL; with `gl-first`, GL before that too.
void both_apis() {
  if (asked("gl-first")) {
    Context first;
    draw_frame(first);
    first.release();
  }
  if (submit_vulkan_fill()) {
    ledger::event_outside_pass("clear");
    ledger::end_frame();
  } else {
    std::puts("no memory for Vulkan");
  }
  Context context;
  draw_frame(context);
}
const Scene both_apis_scene("both-apis", both_apis);

}  // namespace
}  // namespace scenes
