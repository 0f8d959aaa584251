// Every kind of copy, blit, clear and resolve.
#include "tests/apps/vulkan/kit/frames.h"

namespace scenes {
namespace {

// Each transfer reads what an earlier one wrote, so the last shows whether all ran, and in order.
class TransferChain {
 public:
  explicit TransferChain(Gpu& gpu)
      : first_(gpu, 16384),
        second_(gpu, 16384),
        left_(gpu),
        right_(gpu),
        sampled_(gpu, {.samples = VK_SAMPLE_COUNT_4_BIT}),
        depth_(gpu, {.format = depth_format}) {}

  void record(Commands& commands) const {
    record_clears(commands);
    record_copies(commands);
    record_copies2(commands);
  }

  void state(Gpu& gpu) const {
    state_results(gpu, {&left_, &right_, &depth_}, {&first_, &second_});
  }

 private:
  static constexpr VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
  static constexpr VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  static constexpr VkExtent3D part{24, 24, 1};

  static void done(Commands& commands, std::string_view type) {
    commands.did(type);
    commands.barrier();
  }

  void record_clears(Commands& commands) const {
    vkCmdFillBuffer(commands, first_.handle, 0, VK_WHOLE_SIZE, 0x11223344);
    done(commands, "clear");
    const VkClearColorValue tint{{0.25F, 0.5F, 0.75F, 1}};
    const VkImageSubresourceRange colors = sampled_.range();
    vkCmdClearColorImage(commands, sampled_.handle, layout, &tint, 1, &colors);
    done(commands, "clear");
    const VkClearDepthStencilValue depth{0.5F, 7};
    const VkImageSubresourceRange depths = depth_.range();
    vkCmdClearDepthStencilImage(commands, depth_.handle, layout, &depth, 1, &depths);
    done(commands, "clear");
  }

  void record_copies(Commands& commands) const {
    const uint32_t words[] = {1, 2, 3, 4};
    vkCmdUpdateBuffer(commands, first_.handle, 16, sizeof words, words);
    done(commands, "copy");
    const VkBufferCopy bytes{0, 64, 1024};
    vkCmdCopyBuffer(commands, first_.handle, second_.handle, 1, &bytes);
    done(commands, "copy");
    const VkBufferImageCopy pixels{0, 0, 0, color, {}, part};
    vkCmdCopyBufferToImage(commands, second_.handle, left_.handle, layout, 1, &pixels);
    done(commands, "copy");
    const VkImageResolve samples{color, {}, color, {8, 8}, part};
    vkCmdResolveImage(commands, sampled_.handle, layout, left_.handle, layout, 1, &samples);
    done(commands, "resolve");
    const VkImageCopy moved{color, {}, color, {2, 2}, part};
    vkCmdCopyImage(commands, left_.handle, layout, right_.handle, layout, 1, &moved);
    done(commands, "copy");
    const VkImageBlit scaled{color, {{}, {24, 24, 1}}, color, {{}, {48, 48, 1}}};
    vkCmdBlitImage(commands, right_.handle, layout, left_.handle, layout, 1, &scaled,
                   VK_FILTER_NEAREST);
    done(commands, "blit");
    vkCmdCopyImageToBuffer(commands, left_.handle, layout, first_.handle, 1, &pixels);
    done(commands, "copy");
  }

  void record_copies2(Commands& commands) const {
    const VkBufferCopy2 bytes{VK_STRUCTURE_TYPE_BUFFER_COPY_2, nullptr, 0, 128, 2048};
    const VkCopyBufferInfo2 copy{
        VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, nullptr, first_.handle, second_.handle, 1, &bytes};
    PROMOTED(commands.device(), vkCmdCopyBuffer2)(commands, &copy);
    done(commands, "copy");
    const VkBufferImageCopy2 pixels{
        VK_STRUCTURE_TYPE_BUFFER_IMAGE_COPY_2, nullptr, 0, 0, 0, color, {30, 30}, part};
    const VkCopyBufferToImageInfo2 upload{VK_STRUCTURE_TYPE_COPY_BUFFER_TO_IMAGE_INFO_2,
                                          nullptr,
                                          second_.handle,
                                          right_.handle,
                                          layout,
                                          1,
                                          &pixels};
    PROMOTED(commands.device(), vkCmdCopyBufferToImage2)(commands, &upload);
    done(commands, "copy");
    const VkImageResolve2 samples{
        VK_STRUCTURE_TYPE_IMAGE_RESOLVE_2, nullptr, color, {}, color, {40, 0}, part};
    const VkResolveImageInfo2 resolve{VK_STRUCTURE_TYPE_RESOLVE_IMAGE_INFO_2,
                                      nullptr,
                                      sampled_.handle,
                                      layout,
                                      right_.handle,
                                      layout,
                                      1,
                                      &samples};
    PROMOTED(commands.device(), vkCmdResolveImage2)(commands, &resolve);
    done(commands, "resolve");
    const VkImageCopy2 moved{
        VK_STRUCTURE_TYPE_IMAGE_COPY_2, nullptr, color, {20, 20}, color, {40, 40}, part};
    const VkCopyImageInfo2 move{VK_STRUCTURE_TYPE_COPY_IMAGE_INFO_2,
                                nullptr,
                                right_.handle,
                                layout,
                                left_.handle,
                                layout,
                                1,
                                &moved};
    PROMOTED(commands.device(), vkCmdCopyImage2)(commands, &move);
    done(commands, "copy");
    const VkImageBlit2 scaled{
        VK_STRUCTURE_TYPE_IMAGE_BLIT_2, nullptr, color, {{}, {64, 64, 1}}, color,
        {{0, 32, 0}, {32, 64, 1}}};
    const VkBlitImageInfo2 blit{VK_STRUCTURE_TYPE_BLIT_IMAGE_INFO_2,
                                nullptr,
                                left_.handle,
                                layout,
                                right_.handle,
                                layout,
                                1,
                                &scaled};
    PROMOTED(commands.device(), vkCmdBlitImage2)(commands, &blit);
    done(commands, "blit");
    const VkCopyImageToBufferInfo2 download{VK_STRUCTURE_TYPE_COPY_IMAGE_TO_BUFFER_INFO_2,
                                            nullptr,
                                            right_.handle,
                                            layout,
                                            second_.handle,
                                            1,
                                            &pixels};
    PROMOTED(commands.device(), vkCmdCopyImageToBuffer2)(commands, &download);
    commands.did("copy");
  }

  Buffer first_, second_;
  Image left_, right_, sampled_, depth_;
};

void transfers() {
  Gpu gpu;
  const TransferChain chain(gpu);
  run_frames(gpu, [&](Commands& commands) { chain.record(commands); });
  chain.state(gpu);
}

const Scene transfer_scenes[] = {
    {"transfers", "each copy, blit, clear and resolve, with barriers between them", transfers},
};

}  // namespace
}  // namespace scenes
