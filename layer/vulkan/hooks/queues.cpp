// Hooks on queues: submits, presents and labels.
#include <optional>
#include <vector>

#include "layer/vulkan/frame_boundary.h"
#include "layer/vulkan/readback/batch_planner.h"
#include "layer/vulkan/readback/fallback_reset.h"

namespace drawmeter::vulkan::hooks {
namespace {

// The program's submit, present or bind infos, copied only if one has to change.
template <class Info>
class EditedInfos {
 public:
  EditedInfos(const Info* infos, uint32_t count) : originals_(infos, count) {}

  size_t size() const { return originals_.size(); }
  const Info* data() const { return copies_.empty() ? originals_.data() : copies_.data(); }
  const Info& operator[](size_t index) const { return data()[index]; }

  Info& edit(size_t index) {
    if (copies_.empty()) copies_.assign(originals_.begin(), originals_.end());
    return copies_[index];
  }

  // Returns whether one of them ends a frame.
  bool take_frame_marks(const Device& device) {
    bool ends_frame = false;
    for (size_t i = 0; device.capabilities.frame_marks && i < size(); ++i) {
      ends_frame |= frame_boundary::ends_frame((*this)[i].pNext);
      if (device.capabilities.own_frame_marks)
        chains.remove(edit(i).pNext, frame_boundary::mark_type);
    }
    return ends_frame;
  }

  // An array for an edited info to point to.
  template <class Element>
  const Element* keep(std::vector<Element> elements) {
    auto kept = std::make_shared<std::vector<Element>>(std::move(elements));
    arrays_.push_back(kept);
    return kept->data();
  }

  ChainEditor chains;

 private:
  std::span<const Info> originals_;
  std::vector<Info> copies_;
  std::vector<std::shared_ptr<void>> arrays_;
};

template <class Element, class Make>
std::vector<Element> with_insertions(std::span<const Element> originals,
                                     std::span<const Insertion> insertions, Make make) {
  std::vector<Element> all;
  all.reserve(originals.size() + insertions.size());
  size_t copied = 0;
  for (const Insertion& insertion : insertions) {
    for (; copied < insertion.position; ++copied) all.push_back(originals[copied]);
    all.push_back(make(insertion.commands));
  }
  for (; copied < originals.size(); ++copied) all.push_back(originals[copied]);
  return all;
}

void plan_batch(BatchPlanner& planner, EditedInfos<VkSubmitInfo>& infos, size_t index) {
  // It has a mask for each buffer (VUID-VkDeviceGroupSubmitInfo-commandBufferCount-00083).
  constexpr VkStructureType group_type = VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO;
  const bool has_masks = find_in_chain(infos[index].pNext, group_type);
  auto* group =
      has_masks ? infos.chains.edit<VkDeviceGroupSubmitInfo>(infos.edit(index).pNext, group_type)
                : nullptr;
  const std::span buffers(infos[index].pCommandBuffers, infos[index].commandBufferCount);
  const std::vector<Insertion> insertions = planner.plan(buffers, !has_masks || group);
  if (insertions.empty()) return;

  const auto count = static_cast<uint32_t>(buffers.size() + insertions.size());
  const VkCommandBuffer* all =
      infos.keep(with_insertions(buffers, insertions, [](VkCommandBuffer ours) { return ours; }));
  VkSubmitInfo& info = infos.edit(index);
  if (group && group->commandBufferCount == buffers.size()) {
    group->pCommandBufferDeviceMasks =
        infos.keep(with_insertions(std::span(group->pCommandBufferDeviceMasks, buffers.size()),
                                   insertions, [](VkCommandBuffer) { return uint32_t{1}; }));
    group->commandBufferCount = count;
  }
  info.pCommandBuffers = all;
  info.commandBufferCount = count;
}

void plan_batch(BatchPlanner& planner, EditedInfos<VkSubmitInfo2>& infos, size_t index) {
  const std::span entries(infos[index].pCommandBufferInfos, infos[index].commandBufferInfoCount);
  std::vector<VkCommandBuffer> buffers;
  buffers.reserve(entries.size());
  for (const VkCommandBufferSubmitInfo& entry : entries) buffers.push_back(entry.commandBuffer);
  const std::vector<Insertion> insertions = planner.plan(buffers, true);
  if (insertions.empty()) return;

  const auto* all = infos.keep(with_insertions(entries, insertions, [](VkCommandBuffer ours) {
    return VkCommandBufferSubmitInfo{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, ours};
  }));
  VkSubmitInfo2& info = infos.edit(index);
  info.pCommandBufferInfos = all;
  info.commandBufferInfoCount = static_cast<uint32_t>(entries.size() + insertions.size());
}

void reset_unplanned(Device& device, VkQueue queue, const VkSubmitInfo& info) {
  for (VkCommandBuffer buffer : std::span(info.pCommandBuffers, info.commandBufferCount)) {
    fallback_reset(device, queue, buffer);
  }
}

void reset_unplanned(Device& device, VkQueue queue, const VkSubmitInfo2& info) {
  for (const auto& entry : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount)) {
    fallback_reset(device, queue, entry.commandBuffer);
  }
}

// With no memory to note the queue or to finish the plan, the batches go down as they came.
template <class Info, class Next>
[[gnu::cold]] VkResult submit_unplanned(Device& device, Next next, VkQueue queue, uint32_t count,
                                        const Info* originals, VkFence fence) {
  for (const Info& info : std::span(originals, count)) reset_unplanned(device, queue, info);
  EditedInfos<Info> infos(originals, count);
  device.guarded([&] { infos.take_frame_marks(device); });
  return device.watch(next(queue, count, infos.data(), fence));
}

template <class Info, class Next>
VkResult submit(Device& device, Next next, VkQueue handle, uint32_t count, const Info* originals,
                VkFence fence) {
  if (device.attached) tell_if_inherited(device.session);
  // A program may mark its frames even though measuring is off.
  EditedInfos<Info> infos(originals, count);
  bool marks_frame = false;
  device.guarded([&] { marks_frame = infos.take_frame_marks(device); });
  if (!device.attached || device.session.is_abandoned()) {
    return next(handle, count, infos.data(), fence);
  }
  DeviceQueue* queue = device.find_queue(handle);
  if (!queue) return submit_unplanned(device, next, handle, count, originals, fence);

  const std::lock_guard lock(queue->mutex);
  std::optional<Submission> submission;
  const bool planned = device.guarded([&] {
    BatchPlanner planner(device, *queue, submission.emplace(device.session, *queue->executions));
    for (size_t i = 0; i < count; ++i) plan_batch(planner, infos, i);
  });
  if (!planned) {
    queue->fence.reset();
    return submit_unplanned(device, next, handle, count, originals, fence);
  }
  const VkResult result = device.watch(next(handle, count, infos.data(), fence));
  const std::shared_ptr<SubmitFence> own_fence = std::move(queue->fence);
  if (result != VK_SUCCESS) return result;
  if (own_fence) own_fence->submit(handle);

  device.guarded([&] {
    submission->commit();
    if (marks_frame) device.session.frames().signal(FrameClock::Signal::mark);
    if (submission->has_work()) device.session.frames().signal(FrameClock::Signal::submit);
  });
  return result;
}

template <class Change>
const DeviceTable& change_labels(VkQueue handle, Change change) {
  Device& device = Device::of(handle);
  if (DeviceQueue* queue = device.find_queue(handle)) {
    device.guarded([&] {
      const std::lock_guard lock(queue->mutex);
      change(*queue->executions);
    });
  }
  return device.next;
}

}  // namespace

VkResult queue_submit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  Device& device = Device::of(queue);
  const TimedCall timed(&device.session.calls(), "vkQueueSubmit", CallKind::submit);
  return submit(device, device.next.QueueSubmit, queue, count, infos, fence);
}

VkResult queue_submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2* infos, VkFence fence) {
  Device& device = Device::of(queue);
  const TimedCall timed(&device.session.calls(), "vkQueueSubmit2", CallKind::submit);
  return submit(device, device.next.QueueSubmit2, queue, count, infos, fence);
}

VkResult queue_bind_sparse(VkQueue queue, uint32_t count, const VkBindSparseInfo* originals,
                           VkFence fence) {
  Device& device = Device::of(queue);
  const TimedCall timed(&device.session.calls(), "vkQueueBindSparse", CallKind::submit);
  EditedInfos infos(originals, count);
  device.guarded([&] {
    if (infos.take_frame_marks(device)) device.session.frames().signal(FrameClock::Signal::mark);
  });
  return device.watch(device.next.QueueBindSparse(queue, count, infos.data(), fence));
}

VkResult queue_present_khr(VkQueue queue, const VkPresentInfoKHR* original) {
  Device& device = Device::of(queue);
  const TimedCall timed(&device.session.calls(), "vkQueuePresentKHR", CallKind::present);
  EditedInfos info(original, 1);
  // The frame ends before the present, which may block while other threads submit the next one.
  device.guarded([&] {
    const bool marked = info.take_frame_marks(device);
    if (!device.attached) return;
    device.session.frames().signal(marked ? FrameClock::Signal::mark : FrameClock::Signal::present,
                                   device.targets.surface_of(original->pSwapchains[0]));
  });
  return device.watch(device.next.QueuePresentKHR(queue, info.data()));
}

void queue_begin_debug_utils_label_ext(VkQueue queue, const VkDebugUtilsLabelEXT* label) {
  Device& device = Device::of(queue);
  if (device.overrider && label->pLabelName) device.overrider->note_queue_label(label->pLabelName);
  change_labels(queue, [&](Queue& executions) {
    executions.push_label(label->pLabelName ? label->pLabelName : "");
  }).QueueBeginDebugUtilsLabelEXT(queue, label);
}

void queue_end_debug_utils_label_ext(VkQueue queue) {
  change_labels(queue, [](Queue& executions) {
    executions.pop_label();
  }).QueueEndDebugUtilsLabelEXT(queue);
}

}  // namespace drawmeter::vulkan::hooks
