// What the handles point to.
#pragma once

#include <vulkan/vk_icd.h>
#include <vulkan/vulkan_core.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "gpu.h"
#include "knobs.h"

namespace mock_vulkan {

// A destroyed object stays until its device goes, so that using it is a complaint, not a crash.
struct Object {
  virtual ~Object() = default;
  bool destroyed = false;
};

// The loader keeps its table in the first word of a dispatchable handle, where Object has its own.
template <class T>
struct Dispatchable {
  VK_LOADER_DATA loader{ICD_LOADER_MAGIC};
  T* object;
};

struct Memory : Object {
  std::vector<uint8_t> bytes;
};

struct Buffer : Object {
  uint64_t size = 0;
  bool is_protected = false;
  Memory* memory = nullptr;
  uint64_t offset = 0;

  // Null, with a complaint, if the range is not the buffer's.
  uint8_t* range(uint64_t start, uint64_t length) const;
};

// Stores a word so that a host thread which polls it also sees all that was written before.
void publish(uint8_t* to, uint64_t value, size_t size);

struct RenderPass : Object {
  std::vector<uint32_t> view_masks;  // By subpass.
};

struct Query {
  enum class State { undefined, reset, active, available };
  State state = State::undefined;
  uint64_t value = 0;
  Counts counts;  // For a performance query.
};

struct QueryPool : Object {
  uint32_t values_per_query = 1;
  std::vector<Query> queries;
  // Of a performance pool:
  std::vector<uint32_t> counters;
  uint32_t family = 0;
};

struct QueryRange {
  QueryPool* pool;
  uint32_t first, count;
};

// Also a fence. Binary ones count too: 1 is signalled.
struct Semaphore : Object {
  bool timeline = false;
  uint64_t value = 0;
};

struct CommandBuffer;

struct CommandPool : Object {
  uint32_t family = 0;
  bool is_protected = false;
  std::set<CommandBuffer*> buffers;
};

struct Device;

struct CommandBuffer : Object {
  Dispatchable<CommandBuffer> handle{.object = this};
  Device* device = nullptr;
  CommandPool* pool = nullptr;
  VkCommandBufferUsageFlags usage = 0;
  bool secondary = false, executable = false;
  // Of the open subpass and those still to come; empty outside a pass.
  std::deque<uint32_t> view_masks;
  std::vector<std::function<void(Gpu&)>> commands;
  std::set<const Object*> uses;
  std::vector<QueryRange> queries;
  const QueryPool* performance_pool = nullptr;
  bool in_performance_query = false;
  size_t most_commands = SIZE_MAX;  // Set when a query has ended that nothing may follow.

  void run(Gpu& gpu) const;
};

struct Batch {
  struct Point {
    Semaphore* semaphore;
    uint64_t value;
  };
  std::vector<Point> waits;
  std::vector<CommandBuffer*> buffers;
  std::vector<Point> signals;
  bool is_protected = false;
  std::chrono::steady_clock::time_point due;
};

struct Queue {
  Dispatchable<Queue> handle{.object = this};
  Device* device = nullptr;
  uint32_t family = 0, index = 0;
  VkDeviceQueueCreateFlags flags = 0;
  std::deque<Batch> pending;
};

struct Device {
  Dispatchable<Device> handle{.object = this};
  std::set<std::string, std::less<>> extensions;
  bool host_query_reset = false;
  uint32_t gpu_count = 1;
  std::atomic<bool> profiling{false};
  std::thread worker;

  std::mutex mutex;  // Guards what follows, and the state of queries and semaphores.
  std::condition_variable changed;
  Gpu gpu;
  std::deque<Queue> queues;
  std::vector<std::unique_ptr<Object>> objects;
  bool closing = false;

  template <class T>
  T& make() {
    const std::lock_guard lock(mutex);
    return static_cast<T&>(*objects.emplace_back(std::make_unique<T>()));
  }
  void destroy(Object& object);

  // These need the mutex held.
  bool any_pending(const std::function<bool(const CommandBuffer&)>& matches) const;
  bool in_use(const Object& object) const;
};

void run_queues(Device& device);

template <class T, class Handle>
T& from(Handle handle) {
  return *reinterpret_cast<T*>(handle);
}
template <class Handle>
Handle handle_of(Object& object) {
  return reinterpret_cast<Handle>(&object);
}
inline Device& from(VkDevice handle) { return *from<Dispatchable<Device>>(handle).object; }
inline Queue& from(VkQueue handle) { return *from<Dispatchable<Queue>>(handle).object; }
inline CommandBuffer& from(VkCommandBuffer handle) {
  return *from<Dispatchable<CommandBuffer>>(handle).object;
}

// The vkDestroy command of most kinds of object.
inline constexpr auto destroy_object = [](VkDevice device, auto handle,
                                          const VkAllocationCallbacks*) {
  if (handle) from(device).destroy(from<Object>(handle));
};

}  // namespace mock_vulkan
