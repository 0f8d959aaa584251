#include "objects.h"

#include <atomic>

namespace mock_vulkan {

uint8_t* Buffer::range(uint64_t start, uint64_t length) const {
  const bool valid = memory && !memory->destroyed && start + length <= size &&
                     offset + size <= memory->bytes.size();
  return require(valid, "access outside a buffer's memory") ? &memory->bytes[offset + start]
                                                            : nullptr;
}

void publish(uint8_t* to, uint64_t value, size_t size) {
  if (size == sizeof(uint64_t))
    std::atomic_ref(*reinterpret_cast<uint64_t*>(to)).store(value, std::memory_order_release);
  else
    std::atomic_ref(*reinterpret_cast<uint32_t*>(to)).store(value, std::memory_order_release);
}

void CommandBuffer::run(Gpu& gpu) const {
  for (const auto& command : commands)
    if (!gpu.lost()) command(gpu);
}

void Device::destroy(Object& object) {
  const std::lock_guard lock(mutex);
  require(!object.destroyed, "object destroyed twice");
  require(!in_use(object), "object destroyed while a pending command buffer uses it");
  object.destroyed = true;
}

bool Device::any_pending(const std::function<bool(const CommandBuffer&)>& matches) const {
  for (const Queue& queue : queues)
    for (const Batch& batch : queue.pending)
      for (const CommandBuffer* buffer : batch.buffers)
        if (matches(*buffer)) return true;
  return false;
}

bool Device::in_use(const Object& object) const {
  return any_pending([&](const CommandBuffer& buffer) {
    return &buffer == &object || buffer.uses.contains(&object);
  });
}

}  // namespace mock_vulkan
