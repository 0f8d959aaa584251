// Hooks on render passes and what they draw to.
#include "layer/vulkan/device.h"

namespace drawmeter::vulkan::hooks {
namespace {

template <class Info>
VkResult remember_pass(Device& device, VkResult result, const Info& info,
                       const VkRenderPass* pass) {
  return device.remember(result, [&] {
    const Options& options = device.session.options();
    const bool split =
        options.isolate && (options.mode == Mode::draw || options.mode == Mode::shader);
    device.render_passes.set(*pass, std::make_shared<RenderPass>(device, info, split));
  });
}

}  // namespace

VkResult create_render_pass(VkDevice handle, const VkRenderPassCreateInfo* info,
                            const VkAllocationCallbacks* allocator, VkRenderPass* pass) {
  Device& device = Device::of(handle);
  return remember_pass(device, device.next.CreateRenderPass(handle, info, allocator, pass), *info,
                       pass);
}

VkResult create_render_pass2(VkDevice handle, const VkRenderPassCreateInfo2* info,
                             const VkAllocationCallbacks* allocator, VkRenderPass* pass) {
  Device& device = Device::of(handle);
  return remember_pass(device, device.next.CreateRenderPass2(handle, info, allocator, pass), *info,
                       pass);
}

void destroy_render_pass(VkDevice handle, VkRenderPass pass,
                         const VkAllocationCallbacks* allocator) {
  Device& device = Device::of(handle);
  device.guarded([&] { device.render_passes.erase(pass); });
  device.next.DestroyRenderPass(handle, pass, allocator);
}

VkResult create_framebuffer(VkDevice handle, const VkFramebufferCreateInfo* info,
                            const VkAllocationCallbacks* allocator, VkFramebuffer* framebuffer) {
  Device& device = Device::of(handle);
  return device.remember(device.next.CreateFramebuffer(handle, info, allocator, framebuffer), [&] {
    if (info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) return;
    device.framebuffers.set(*framebuffer,
                            std::make_shared<std::vector<VkImageView>>(
                                info->pAttachments, info->pAttachments + info->attachmentCount));
  });
}

void destroy_framebuffer(VkDevice handle, VkFramebuffer framebuffer,
                         const VkAllocationCallbacks* allocator) {
  Device& device = Device::of(handle);
  device.guarded([&] { device.framebuffers.erase(framebuffer); });
  device.next.DestroyFramebuffer(handle, framebuffer, allocator);
}

VkResult create_image(VkDevice handle, const VkImageCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkImage* image) {
  Device& device = Device::of(handle);
  return device.remember(device.next.CreateImage(handle, info, allocator, image),
                         [&] { device.targets.add_image(*image, info->samples); });
}

void destroy_image(VkDevice handle, VkImage image, const VkAllocationCallbacks* allocator) {
  Device& device = Device::of(handle);
  device.guarded([&] { device.targets.remove_image(image); });
  device.next.DestroyImage(handle, image, allocator);
}

VkResult create_image_view(VkDevice handle, const VkImageViewCreateInfo* info,
                           const VkAllocationCallbacks* allocator, VkImageView* view) {
  Device& device = Device::of(handle);
  return device.remember(device.next.CreateImageView(handle, info, allocator, view),
                         [&] { device.targets.add_view(*view, info->image, info->format); });
}

void destroy_image_view(VkDevice handle, VkImageView view, const VkAllocationCallbacks* allocator) {
  Device& device = Device::of(handle);
  device.guarded([&] { device.targets.remove_view(view); });
  device.next.DestroyImageView(handle, view, allocator);
}

VkResult get_swapchain_images_khr(VkDevice handle, VkSwapchainKHR swapchain, uint32_t* count,
                                  VkImage* images) {
  Device& device = Device::of(handle);
  return device.remember(device.next.GetSwapchainImagesKHR(handle, swapchain, count, images), [&] {
    if (images) device.targets.add_swapchain_images(swapchain, {images, *count});
  });
}

void destroy_swapchain_khr(VkDevice handle, VkSwapchainKHR swapchain,
                           const VkAllocationCallbacks* allocator) {
  Device& device = Device::of(handle);
  device.guarded([&] { device.targets.remove_swapchain(swapchain); });
  device.next.DestroySwapchainKHR(handle, swapchain, allocator);
}

}  // namespace drawmeter::vulkan::hooks
