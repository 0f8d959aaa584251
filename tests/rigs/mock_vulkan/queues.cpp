// Submission, the thread that runs batches, and waiting for it.
#include "entry_points.h"
#include "objects.h"

namespace mock_vulkan {
namespace {

using Clock = std::chrono::steady_clock;

bool reached(const Batch::Point& point) { return point.semaphore->value >= point.value; }

Batch::Point point_of(VkSemaphore handle, uint64_t value) {
  auto& semaphore = from<Semaphore>(handle);
  return {&semaphore, semaphore.timeline ? value : 1};
}

// The queue whose first batch is the oldest of those that wait for nothing.
Queue* next_queue(Device& device) {
  Queue* next = nullptr;
  for (Queue& queue : device.queues) {
    if (queue.pending.empty() || !std::ranges::all_of(queue.pending.front().waits, reached))
      continue;
    if (!next || queue.pending.front().due < next->pending.front().due) next = &queue;
  }
  return next;
}

void run_batch(Gpu& gpu, const Queue& queue, const Batch& batch) {
  for (const Batch::Point& wait : batch.waits)
    if (!wait.semaphore->timeline) wait.semaphore->value = 0;
  if (!batch.buffers.empty()) gpu.begin_batch(10 * queue.family + queue.index);
  for (const CommandBuffer* buffer : batch.buffers) buffer->run(gpu);
  gpu.end_batch();
  if (gpu.lost()) return;
  for (const Batch::Point& signal : batch.signals) signal.semaphore->value = signal.value;
}

void enqueue(Queue& queue, Batch batch, std::span<const VkCommandBuffer> handles) {
  batch.due = Clock::now() + std::chrono::microseconds(knobs().latency_us);
  Batch& queued = queue.pending.emplace_back(std::move(batch));
  for (VkCommandBuffer handle : handles) {
    CommandBuffer& buffer = from(handle);
    require(buffer.executable, "command buffer submitted, but not executable");
    require(buffer.pool->family == queue.family, "command buffer submitted to another family");
    require(buffer.pool->is_protected == queued.is_protected,
            "protected and unprotected work in one batch");
    require(std::ranges::none_of(buffer.uses, &Object::destroyed),
            "command buffer submitted after an object that it uses was destroyed");
    require(buffer.usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT ||
                !queue.device->in_use(buffer),
            "command buffer submitted while pending");
    if (buffer.usage & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT) buffer.executable = false;
    queued.buffers.push_back(&buffer);
  }
}

void enqueue(Queue& queue, const VkSubmitInfo& info) {
  const auto* values = find_in<const VkTimelineSemaphoreSubmitInfo>(
      info.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  const auto* protection =
      find_in<const VkProtectedSubmitInfo>(info.pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
  const auto* group = find_in<const VkDeviceGroupSubmitInfo>(
      info.pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
  require(!group || group->commandBufferCount == info.commandBufferCount,
          "not one device mask for each command buffer");
  Batch batch{.is_protected = protection && protection->protectedSubmit};
  for (uint32_t i = 0; i < info.waitSemaphoreCount; i++) {
    const bool given = values && i < values->waitSemaphoreValueCount;
    batch.waits.push_back(
        point_of(info.pWaitSemaphores[i], given ? values->pWaitSemaphoreValues[i] : 0));
  }
  for (uint32_t i = 0; i < info.signalSemaphoreCount; i++) {
    const bool given = values && i < values->signalSemaphoreValueCount;
    batch.signals.push_back(
        point_of(info.pSignalSemaphores[i], given ? values->pSignalSemaphoreValues[i] : 0));
  }
  enqueue(queue, std::move(batch), {info.pCommandBuffers, info.commandBufferCount});
}

void enqueue(Queue& queue, const VkSubmitInfo2& info) {
  Batch batch{.is_protected = (info.flags & VK_SUBMIT_PROTECTED_BIT) != 0};
  for (const auto& wait : std::span(info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount))
    batch.waits.push_back(point_of(wait.semaphore, wait.value));
  for (const auto& signal : std::span(info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount))
    batch.signals.push_back(point_of(signal.semaphore, signal.value));
  std::vector<VkCommandBuffer> handles(info.commandBufferInfoCount);
  for (size_t i = 0; i < handles.size(); i++)
    handles[i] = info.pCommandBufferInfos[i].commandBuffer;
  enqueue(queue, std::move(batch), handles);
}

constexpr auto submit = [](VkQueue handle, uint32_t count, const auto* infos, VkFence fence) {
  Queue& queue = from(handle);
  const std::lock_guard lock(queue.device->mutex);
  if (queue.device->gpu.lost()) return VK_ERROR_DEVICE_LOST;
  for (const auto& info : std::span(infos, count)) enqueue(queue, info);
  if (fence) {
    if (count == 0) enqueue(queue, {}, {});
    queue.pending.back().signals.push_back({&from<Semaphore>(fence), 1});
  }
  queue.device->changed.notify_all();
  return VK_SUCCESS;
};

VkResult wait_for(Device& device, uint64_t timeout_ns, const std::function<bool()>& done) {
  constexpr uint64_t a_day_ns = 86'400'000'000'000;
  std::unique_lock lock(device.mutex);
  const bool ended =
      device.changed.wait_for(lock, std::chrono::nanoseconds(std::min(timeout_ns, a_day_ns)),
                              [&] { return device.gpu.lost() || done(); });
  if (device.gpu.lost()) return VK_ERROR_DEVICE_LOST;
  return ended ? VK_SUCCESS : VK_TIMEOUT;
}

VkResult wait_for_points(VkDevice device, const std::vector<Batch::Point>& points, bool all,
                         uint64_t timeout_ns) {
  return wait_for(from(device), timeout_ns, [&] {
    return all ? std::ranges::all_of(points, reached) : std::ranges::any_of(points, reached);
  });
}

bool is_idle(const Queue& queue) { return queue.pending.empty(); }

VkResult wait_for_queue(VkQueue queue) {
  return wait_for(*from(queue).device, UINT64_MAX, [&] { return is_idle(from(queue)); });
}

VkResult wait_for_device(VkDevice device) {
  return wait_for(from(device), UINT64_MAX,
                  [&] { return std::ranges::all_of(from(device).queues, is_idle); });
}

VkResult set_value(VkDevice device, Semaphore& semaphore, uint64_t value) {
  const std::lock_guard lock(from(device).mutex);
  semaphore.value = value;
  from(device).changed.notify_all();
  return VK_SUCCESS;
}

VkResult create_fence(VkDevice device, const VkFenceCreateInfo* info, const VkAllocationCallbacks*,
                      VkFence* out) {
  auto& fence = from(device).make<Semaphore>();
  fence.value = (info->flags & VK_FENCE_CREATE_SIGNALED_BIT) != 0;
  *out = handle_of<VkFence>(fence);
  return VK_SUCCESS;
}

VkResult reset_fences(VkDevice device, uint32_t count, const VkFence* fences) {
  for (VkFence fence : std::span(fences, count)) set_value(device, from<Semaphore>(fence), 0);
  return VK_SUCCESS;
}

VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all,
                         uint64_t timeout_ns) {
  std::vector<Batch::Point> points(count);
  for (uint32_t i = 0; i < count; i++) points[i] = {&from<Semaphore>(fences[i]), 1};
  return wait_for_points(device, points, all, timeout_ns);
}

VkResult fence_status(VkDevice device, VkFence fence) {
  const VkResult result = wait_for_fences(device, 1, &fence, VK_TRUE, 0);
  return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

VkResult create_semaphore(VkDevice device, const VkSemaphoreCreateInfo* info,
                          const VkAllocationCallbacks*, VkSemaphore* out) {
  auto& semaphore = from(device).make<Semaphore>();
  if (const auto* type = find_in<const VkSemaphoreTypeCreateInfo>(
          info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO)) {
    semaphore.timeline = type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    semaphore.value = type->initialValue;
  }
  *out = handle_of<VkSemaphore>(semaphore);
  return VK_SUCCESS;
}

VkResult wait_for_semaphores(VkDevice device, const VkSemaphoreWaitInfo* info,
                             uint64_t timeout_ns) {
  std::vector<Batch::Point> points(info->semaphoreCount);
  for (size_t i = 0; i < points.size(); i++)
    points[i] = point_of(info->pSemaphores[i], info->pValues[i]);
  return wait_for_points(device, points, !(info->flags & VK_SEMAPHORE_WAIT_ANY_BIT), timeout_ns);
}

VkResult semaphore_value(VkDevice device, VkSemaphore semaphore, uint64_t* out) {
  const std::lock_guard lock(from(device).mutex);
  *out = from<Semaphore>(semaphore).value;
  return from(device).gpu.lost() ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

}  // namespace

void run_queues(Device& device) {
  std::unique_lock lock(device.mutex);
  while (!device.closing) {
    Queue* queue = next_queue(device);
    if (!queue) {
      device.changed.wait(lock);
    } else if (const Clock::time_point due = queue->pending.front().due; Clock::now() < due) {
      device.changed.wait_until(lock, due);
    } else {
      run_batch(device.gpu, *queue, queue->pending.front());
      queue->pending.pop_front();
      if (device.gpu.lost())
        for (Queue& each : device.queues) each.pending.clear();
      device.changed.notify_all();
    }
  }
}

EntryPoints queue_entry_points() {
  static const EntryPoint table[] = {
      FALLIBLE(QueueSubmit, submit),
      FALLIBLE(QueueSubmit2, submit),
      ENTRY(QueueWaitIdle, wait_for_queue),
      ENTRY(DeviceWaitIdle, wait_for_device),
      FALLIBLE(CreateFence, create_fence),
      ENTRY(DestroyFence, destroy_object),
      ENTRY(ResetFences, reset_fences),
      ENTRY(WaitForFences, wait_for_fences),
      ENTRY(GetFenceStatus, fence_status),
      FALLIBLE(CreateSemaphore, create_semaphore),
      ENTRY(DestroySemaphore, destroy_object),
      ENTRY(WaitSemaphores, wait_for_semaphores),
      ENTRY(GetSemaphoreCounterValue, semaphore_value),
      ENTRY(SignalSemaphore,
            [](VkDevice device, const VkSemaphoreSignalInfo* info) {
              return set_value(device, from<Semaphore>(info->semaphore), info->value);
            }),
  };
  return table;
}

}  // namespace mock_vulkan
