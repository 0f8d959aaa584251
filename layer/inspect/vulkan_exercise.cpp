// Work that every Vulkan device can do: each frame fills a buffer.
#include <algorithm>
#include <bit>

#include "layer/inspect/devices.h"
#include "layer/inspect/vulkan_instance.h"

// Returns from the function if the call fails.
#define VULKAN_TRY(name, ...)                                                                  \
  if (const VkResult result = VULKAN_CALL(instance_, name)(__VA_ARGS__); result != VK_SUCCESS) \
    return Error { "vk" #name " returned " + std::to_string(result) }

namespace drawmeter::inspect {
namespace {

class Filler {
 public:
  explicit Filler(const VulkanInstance& instance) : instance_(instance) {}
  Filler(const Filler&) = delete;
  ~Filler() {
    if (!device_) return;
    VULKAN_CALL(instance_, DestroyCommandPool)(device_, pool_, nullptr);
    VULKAN_CALL(instance_, DestroyBuffer)(device_, buffer_, nullptr);
    VULKAN_CALL(instance_, FreeMemory)(device_, memory_, nullptr);
    VULKAN_CALL(instance_, DestroyDevice)(device_, nullptr);
  }

  Result<void> open(VkPhysicalDevice gpu) {
    const uint32_t family = best_family(gpu);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
    const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue};
    VkDevice made = VK_NULL_HANDLE;
    VULKAN_TRY(CreateDevice, gpu, &info, nullptr, &made);
    device_ = made;
    VULKAN_CALL(instance_, GetDeviceQueue)(device_, family, 0, &queue_);
    const Result<void> buffer = make_buffer();
    return buffer ? record(family) : buffer;
  }

  Result<void> run_frame() {
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &commands_};
    VULKAN_TRY(QueueSubmit, queue_, 1, &submit, VK_NULL_HANDLE);
    VULKAN_TRY(QueueWaitIdle, queue_);
    return {};
  }

 private:
  static constexpr VkDeviceSize buffer_size = 4 << 20;

  uint32_t best_family(VkPhysicalDevice gpu) const {
    const std::vector<VkQueueFamilyProperties> families = instance_.families_of(gpu);
    const auto rank = [](const VkQueueFamilyProperties& family) {
      return std::pair((family.queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) != 0,
                       family.timestampValidBits > 0);
    };
    return std::max_element(families.begin(), families.end(),
                            [&](const auto& a, const auto& b) { return rank(a) < rank(b); }) -
           families.begin();
  }

  Result<void> make_buffer() {
    const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, buffer_size,
                                  VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VULKAN_TRY(CreateBuffer, device_, &info, nullptr, &buffer_);
    VkMemoryRequirements needs{};
    VULKAN_CALL(instance_, GetBufferMemoryRequirements)(device_, buffer_, &needs);
    const VkMemoryAllocateInfo memory{
        VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
        static_cast<uint32_t>(std::countr_zero(needs.memoryTypeBits))};
    VULKAN_TRY(AllocateMemory, device_, &memory, nullptr, &memory_);
    VULKAN_TRY(BindBufferMemory, device_, buffer_, memory_, 0);
    return {};
  }

  Result<void> record(uint32_t family) {
    const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0,
                                       family};
    VULKAN_TRY(CreateCommandPool, device_, &pool, nullptr, &pool_);
    const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                          pool_, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VULKAN_TRY(AllocateCommandBuffers, device_, &one, &commands_);
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VULKAN_TRY(BeginCommandBuffer, commands_, &begin);
    VULKAN_CALL(instance_, CmdFillBuffer)(commands_, buffer_, 0, buffer_size, 1);
    VULKAN_TRY(EndCommandBuffer, commands_);
    return {};
  }

  const VulkanInstance& instance_;
  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkBuffer buffer_ = VK_NULL_HANDLE;
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

}  // namespace

Result<uint64_t> exercise_vulkan(size_t index, const Exercise& exercise) {
  const VulkanInstance instance;
  if (index >= instance.gpus().size()) return VulkanInstance::no_device();
  Filler filler(instance);
  Result<void> status = filler.open(instance.gpus()[index]);
  const auto frame = [&] { return static_cast<bool>(status = filler.run_frame()); };
  const uint64_t frames = status ? exercise.run(frame) : 0;
  return status ? Result<uint64_t>(frames) : status.error();
}

}  // namespace drawmeter::inspect
