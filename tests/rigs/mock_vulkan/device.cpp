// Making and destroying a device.
#include "entry_points.h"
#include "objects.h"

namespace mock_vulkan {
namespace {

bool enables_host_query_reset(const VkDeviceCreateInfo& info) {
  const auto* core = find_in<const VkPhysicalDeviceVulkan12Features>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  const auto* alone = find_in<const VkPhysicalDeviceHostQueryResetFeatures>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES);
  return (core && core->hostQueryReset) || (alone && alone->hostQueryReset);
}

void add_queues(Device& device, const VkDeviceQueueCreateInfo& info) {
  for (uint32_t index = 0; index < info.queueCount; index++) {
    Queue& queue = device.queues.emplace_back();
    queue.device = &device;
    queue.family = info.queueFamilyIndex;
    queue.index = index;
    queue.flags = info.flags;
  }
}

VkResult create_device(VkPhysicalDevice, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks*, VkDevice* out) {
  auto device = std::make_unique<Device>();
  for (const char* name : std::span(info->ppEnabledExtensionNames, info->enabledExtensionCount)) {
    if (!offers_extension(name)) return VK_ERROR_EXTENSION_NOT_PRESENT;
    device->extensions.insert(name);
  }
  device->host_query_reset = enables_host_query_reset(*info);
  if (device->host_query_reset && !knobs().host_query_reset) return VK_ERROR_FEATURE_NOT_PRESENT;
  if (const auto* group = find_in<const VkDeviceGroupDeviceCreateInfo>(
          info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO))
    device->gpu_count = std::max(group->physicalDeviceCount, 1u);
  for (const auto& queues : std::span(info->pQueueCreateInfos, info->queueCreateInfoCount))
    add_queues(*device, queues);
  device->worker = std::thread(run_queues, std::ref(*device));
  *out = reinterpret_cast<VkDevice>(&device.release()->handle);
  return VK_SUCCESS;
}

void destroy_device(VkDevice handle, const VkAllocationCallbacks*) {
  if (!handle) return;
  const std::unique_ptr<Device> device(&from(handle));
  {
    const std::lock_guard lock(device->mutex);
    require(!device->any_pending([](const CommandBuffer&) { return true; }),
            "device destroyed with work pending");
    require(std::ranges::all_of(device->objects, [](auto& object) { return object->destroyed; }),
            "device destroyed before its objects");
    require(!device->profiling, "device destroyed with the profiling lock held");
    device->closing = true;
  }
  device->changed.notify_all();
  device->worker.join();
}

VkQueue find_queue(VkDevice device, uint32_t family, uint32_t index,
                   VkDeviceQueueCreateFlags flags) {
  for (Queue& queue : from(device).queues)
    if (queue.family == family && queue.index == index && queue.flags == flags)
      return reinterpret_cast<VkQueue>(&queue.handle);
  return VK_NULL_HANDLE;
}

}  // namespace

EntryPoints device_entry_points() {
  static const EntryPoint table[] = {
      ENTRY(GetDeviceProcAddr, get_device_proc_addr),
      FALLIBLE(CreateDevice, create_device),
      ENTRY(DestroyDevice, destroy_device),
      ENTRY(GetDeviceQueue, [](VkDevice device, uint32_t family, uint32_t index,
                               VkQueue* out) { *out = find_queue(device, family, index, 0); }),
      ENTRY(GetDeviceQueue2,
            [](VkDevice device, const VkDeviceQueueInfo2* info, VkQueue* out) {
              *out = find_queue(device, info->queueFamilyIndex, info->queueIndex, info->flags);
            }),
  };
  return table;
}

}  // namespace mock_vulkan
