#include "tests/apps/vulkan/kit/resources.h"

namespace scenes {
namespace {

struct Memory {
  VkDeviceMemory handle;
  std::byte* bytes;
};

uint32_t mappable_type(const Gpu& gpu, uint32_t allowed) {
  constexpr VkMemoryPropertyFlags wanted =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(gpu.instance->physical, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((allowed >> type & 1) && (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
      return type;
  }
  return UINT32_MAX;
}

// Where the memory cannot be mapped, as an image's on a discrete GPU, `bytes` is null.
Memory zeroed_memory(Gpu& gpu, const VkMemoryRequirements& needs) {
  const uint32_t mappable = mappable_type(gpu, needs.memoryTypeBits);
  const uint32_t first_allowed = __builtin_ctz(needs.memoryTypeBits);
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                        VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkDeviceMemory handle =
      gpu.make(vkAllocateMemory, vkFreeMemory,
               {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, on_vulkan_1_0() ? nullptr : &flags,
                needs.size, mappable == UINT32_MAX ? first_allowed : mappable});
  if (mappable == UINT32_MAX) return {handle, nullptr};
  void* bytes = nullptr;
  check(vkMapMemory(gpu.device, handle, 0, VK_WHOLE_SIZE, 0, &bytes));
  memset(bytes, 0, needs.size);
  return {handle, static_cast<std::byte*>(bytes)};
}

Buffer copy_to_buffer(Gpu& gpu, Commands& commands, const Image& image) {
  const Buffer pixels(gpu, VkDeviceSize{4} * image.size * image.size * image.layers);
  VkBufferImageCopy region{.imageSubresource = image.all_layers(), .imageExtent = image.extent()};
  region.imageSubresource.aspectMask &= ~VK_IMAGE_ASPECT_STENCIL_BIT;
  constexpr VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  change_layout(commands, image.handle, image.range(), image.layout, source);
  vkCmdCopyImageToBuffer(commands, image.handle, source, pixels.handle, 1, &region);
  commands.did("copy");
  commands.barrier();
  return pixels;
}

}  // namespace

Buffer::Buffer(Gpu& gpu, VkDeviceSize size, VkBufferUsageFlags extra_usage, const void* next) {
  constexpr VkBufferUsageFlags usage =
      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
      VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
  if (!on_vulkan_1_0()) extra_usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  handle = gpu.make(vkCreateBuffer, vkDestroyBuffer,
                    {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, next, 0, size, usage | extra_usage});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu.device, handle, &needs);
  const Memory memory = zeroed_memory(gpu, needs);
  check(vkBindBufferMemory(gpu.device, handle, memory.handle, 0));
  device_memory = memory.handle;
  bytes = {memory.bytes, static_cast<size_t>(size)};
  if (on_vulkan_1_0()) return;
  const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                       handle};
  address = vkGetBufferDeviceAddress(gpu.device, &info);
}

void Buffer::fill(Commands& commands, uint32_t value) const {
  vkCmdFillBuffer(commands, handle, 0, bytes.size(), value);
  commands.did("clear");
}

Image::Image(Gpu& gpu, const ImageSpec& spec) : ImageSpec(spec) {
  const bool is_depth = format == depth_format;
  aspects = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT
                     : VK_IMAGE_ASPECT_COLOR_BIT;
  usage = extra_usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
          (is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                    : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
  handle = gpu.make(vkCreateImage, vkDestroyImage,
                    {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                     .imageType = VK_IMAGE_TYPE_2D,
                     .format = format,
                     .extent = extent(),
                     .mipLevels = 1,
                     .arrayLayers = layers,
                     .samples = samples,
                     .tiling = tiling,
                     .usage = usage});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(gpu.device, handle, &needs);
  check(vkBindImageMemory(gpu.device, handle, zeroed_memory(gpu, needs).handle, 0));
  view = gpu.make(vkCreateImageView, vkDestroyImageView,
                  {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                   .image = handle,
                   .viewType = layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                   .format = format,
                   .subresourceRange = range()});
  run_once(gpu, [&](Commands& commands) {
    change_layout(commands, handle, range(), VK_IMAGE_LAYOUT_UNDEFINED, layout);
  });
}

void change_layout(Commands& commands, VkImage image, const VkImageSubresourceRange& range,
                   VkImageLayout from, VkImageLayout to) {
  const VkImageMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = image,
      .subresourceRange = range};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

void state_results(Gpu& gpu, const std::vector<const Image*>& images,
                   const std::vector<const Buffer*>& buffers) {
  if (!arguments().hash) return;
  std::vector<Buffer> copies;
  run_once(gpu, [&](Commands& commands) {
    for (const Image* image : images) copies.push_back(copy_to_buffer(gpu, commands, *image));
  });
  for (const Buffer& copy : copies) ledger::produced(copy.bytes);
  for (const Buffer* buffer : buffers) ledger::produced(buffer->bytes);
  ledger::print_hash();
}

}  // namespace scenes
