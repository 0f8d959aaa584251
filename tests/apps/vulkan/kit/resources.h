#pragma once

#include <cstring>
#include <span>

#include "tests/apps/vulkan/kit/commands.h"

namespace scenes {

// Mapped, and zero at first.
struct Buffer {
  explicit Buffer(Gpu& gpu, VkDeviceSize size = 4096, VkBufferUsageFlags extra_usage = 0,
                  const void* next = nullptr);

  template <typename Value>
  void write(VkDeviceSize offset, const Value& value) const {
    memcpy(bytes.data() + offset, &value, sizeof value);
  }
  void fill(Commands& commands, uint32_t value) const;

  VkBuffer handle;
  VkDeviceMemory device_memory;
  VkDeviceAddress address = 0;
  std::span<std::byte> bytes;
};

inline constexpr VkFormat color_format = VK_FORMAT_B8G8R8A8_UNORM;
inline constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT_S8_UINT;

struct ImageSpec {
  VkFormat format = color_format;
  uint32_t size = 64;
  uint32_t layers = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;  // Its layout between commands.
  VkImageTiling tiling = VK_IMAGE_TILING_OPTIMAL;
  VkImageUsageFlags extra_usage = 0;
};

// Its memory is zero at first. Making one submits a barrier, which is no event and ends no frame.
struct Image : ImageSpec {
  explicit Image(Gpu& gpu, const ImageSpec& spec = {});

  VkImageSubresourceRange range() const { return {aspects, 0, 1, 0, layers}; }
  VkImageSubresourceLayers all_layers() const { return {aspects, 0, 0, layers}; }
  VkExtent3D extent() const { return {size, size, 1}; }

  VkImageAspectFlags aspects;
  VkImageUsageFlags usage;
  VkImage handle;
  VkImageView view;
};

void change_layout(Commands& commands, VkImage image, const VkImageSubresourceRange& range,
                   VkImageLayout from, VkImageLayout to);

// With --hash, reads these back in one submit and prints the hash of all read so far.
void state_results(Gpu& gpu, const std::vector<const Image*>& images,
                   const std::vector<const Buffer*>& buffers = {});

}  // namespace scenes
