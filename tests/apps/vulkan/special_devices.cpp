// Devices that must be created in a special way, and that need no more than Vulkan 1.1.
#include "tests/apps/vulkan/kit/gpu.h"
#include "tests/apps/vulkan/kit/ledger.h"

namespace scenes {
namespace {

// A device of one queue, which only fills buffers.
class FillDevice {
 public:
  FillDevice(VkPhysicalDevice physical, const void* next, VkDeviceQueueCreateFlags queue_flags)
      : physical_(physical) {
    const float priority = 0;
    const VkDeviceQueueCreateInfo queues{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, queue_flags, 0, 1, &priority};
    const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, next, 0, 1, &queues};
    check(vkCreateDevice(physical, &info, nullptr, &device_));
    const VkDeviceQueueInfo2 queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, nullptr, queue_flags};
    vkGetDeviceQueue2(device_, &queue, &queue_);
  }
  ~FillDevice() { vkDestroyDevice(device_, nullptr); }
  FillDevice(const FillDevice&) = delete;
  FillDevice& operator=(const FillDevice&) = delete;

  // Fills the parts of a new buffer, --draws of them, in one batch that carries `submit_next`.
  void fill(bool is_protected, const void* submit_next) const {
    const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr,
                                  is_protected ? VkFlags{VK_BUFFER_CREATE_PROTECTED_BIT} : 0,
                                  part_size * arguments().draws, VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer;
    check(vkCreateBuffer(device_, &info, nullptr, &buffer));
    VkDeviceMemory memory = back(buffer, is_protected);
    const VkCommandPoolCreateInfo pool_info{
        VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
        is_protected ? VkFlags{VK_COMMAND_POOL_CREATE_PROTECTED_BIT} : 0};
    VkCommandPool pool;
    check(vkCreateCommandPool(device_, &pool_info, nullptr, &pool));
    run(record(pool, buffer), submit_next);
    vkDestroyCommandPool(device_, pool, nullptr);
    vkDestroyBuffer(device_, buffer, nullptr);
    vkFreeMemory(device_, memory, nullptr);
  }

 private:
  static constexpr VkDeviceSize part_size = 64;

  VkDeviceMemory back(VkBuffer buffer, bool is_protected) const {
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device_, buffer, &needs);
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(physical_, &offered);
    const auto suits = [&](uint32_t type) {
      const bool guarded =
          offered.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_PROTECTED_BIT;
      return (needs.memoryTypeBits >> type & 1) && guarded == is_protected;
    };
    VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size};
    while (!suits(info.memoryTypeIndex)) ++info.memoryTypeIndex;
    VkDeviceMemory memory;
    check(vkAllocateMemory(device_, &info, nullptr, &memory));
    check(vkBindBufferMemory(device_, buffer, memory, 0));
    return memory;
  }

  VkCommandBuffer record(VkCommandPool pool, VkBuffer buffer) const {
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                           pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands;
    check(vkAllocateCommandBuffers(device_, &info, &commands));
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin));
    for (uint32_t i = 0; i < arguments().draws; ++i)
      vkCmdFillBuffer(commands, buffer, i * part_size, part_size, i);
    check(vkEndCommandBuffer(commands));
    return commands;
  }

  void run(VkCommandBuffer commands, const void* next) const {
    const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO, next, 0, nullptr, nullptr, 1, &commands};
    check(vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE));
    const Steps steps = {{Step::Kind::event, "clear", 0, arguments().draws}};
    ledger::submitted({&steps});
    check(vkQueueWaitIdle(queue_));
  }

  VkPhysicalDevice physical_;
  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
};

// Protected fills, then plain ones, on one queue. Not listed: only the mock driver can run it.
const Scene protected_work("protected", nullptr, [] {
  const Instance instance;
  VkPhysicalDeviceProtectedMemoryFeatures feature{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROTECTED_MEMORY_FEATURES};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &feature};
  vkGetPhysicalDeviceFeatures2(instance.physical, &features);
  if (!feature.protectedMemory) throw Unsupported("protected memory");
  const FillDevice device(instance.physical, &feature, VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT);
  const VkProtectedSubmitInfo protection{VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO, nullptr, VK_TRUE};
  for (uint32_t frame = 0; frame < arguments().frames; ++frame) {
    device.fill(true, &protection);
    device.fill(false, nullptr);
  }
  if (arguments().hash) ledger::print_hash();
});

const Scene whole_group("whole-group", "fills on every GPU of the first device group", [] {
  const Instance instance;
  VkPhysicalDeviceGroupProperties group{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GROUP_PROPERTIES};
  uint32_t count = 1;
  check(vkEnumeratePhysicalDeviceGroups(instance.handle, &count, &group));
  const VkDeviceGroupDeviceCreateInfo members{VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO,
                                              nullptr, group.physicalDeviceCount,
                                              group.physicalDevices};
  const FillDevice device(group.physicalDevices[0], &members, 0);
  const uint32_t all = (1U << group.physicalDeviceCount) - 1;
  const VkDeviceGroupSubmitInfo masks{.sType = VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO,
                                      .commandBufferCount = 1,
                                      .pCommandBufferDeviceMasks = &all};
  for (uint32_t frame = 0; frame < arguments().frames; ++frame) device.fill(false, &masks);
  if (arguments().hash) ledger::print_hash();
});

}  // namespace
}  // namespace scenes
