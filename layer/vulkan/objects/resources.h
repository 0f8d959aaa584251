// The driver objects that the layer makes for itself.
#pragma once

#include <vulkan/vk_layer.h>

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "base/os/thread.h"
#include "layer/vulkan/dispatch.h"
#include "layer/vulkan/objects/slabs.h"

namespace drawmeter::vulkan {

// The way down the chain for one device.
struct Driver {
  VkDevice handle;
  PFN_vkSetDeviceLoaderData set_loader_data;
  DeviceTable next;
};

struct QueryRun {
  VkQueryPool pool;
  uint32_t first;
  uint32_t count;
};

struct QueryPool {
  static constexpr uint32_t usual_size = 4096;
  static std::unique_ptr<QueryPool> make(const Driver& driver, VkQueryType type, uint32_t queries,
                                         VkQueryPipelineStatisticFlags statistics = 0,
                                         const void* chain = nullptr);
  ~QueryPool() { driver.next.DestroyQueryPool(driver.handle, handle, nullptr); }

  const Driver& driver;
  VkQueryPool handle = VK_NULL_HANDLE;
};

struct Fence {
  static std::unique_ptr<Fence> make(const Driver& driver);
  ~Fence() { driver.next.DestroyFence(driver.handle, handle, nullptr); }

  const Driver& driver;
  VkFence handle = VK_NULL_HANDLE;
};

// 64-bit words that the GPU writes and the host reads.
struct HostBuffer {
  static constexpr uint32_t usual_size = 32768;
  static std::unique_ptr<HostBuffer> make(const Driver& driver,
                                          const VkPhysicalDeviceMemoryProperties& types,
                                          uint32_t words);
  ~HostBuffer();

  // gfxreconstruct maps a copy of the memory. It fetches a page when we first touch it, and at any
  // later submit writes it back over what the GPU has put there since. Each user then needs a
  // buffer of its own, and must not look before a fence has passed.
  static bool is_mapped_by_copy();

  const Driver& driver;
  VkBuffer handle = VK_NULL_HANDLE;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  uint64_t* words = nullptr;
};

// Our command buffers for one queue family.
class OwnCommands {
 public:
  // A recorded buffer. It must not be pending when this is destroyed, which calls no driver.
  using Buffer = std::unique_ptr<VkCommandBuffer_T, std::function<void(VkCommandBuffer)>>;

  OwnCommands(const Driver& driver, uint32_t family) : driver_(driver), family_(family) {}
  ~OwnCommands();

  // Keeps one buffer in reserve for as long as the result lives. Null if the driver has none.
  using Reserve = std::unique_ptr<OwnCommands, void (*)(OwnCommands*)>;
  Reserve reserve();

  // Null if the driver fails. Only an `essential` buffer may come from the reserve.
  Buffer record(bool simultaneous, bool essential,
                const std::function<void(VkCommandBuffer)>& commands);

 private:
  bool keep_free(size_t more);
  VkCommandBuffer take_free();
  VkCommandBuffer allocate();

  const Driver& driver_;
  const uint32_t family_;
  os::Mutex pool_mutex_;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  size_t allocated_ = 0;
  os::Mutex free_mutex_;
  std::vector<VkCommandBuffer> free_;
  std::atomic<size_t> reserved_{0};
};

}  // namespace drawmeter::vulkan
