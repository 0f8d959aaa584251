#include "layer/vulkan/commands/split_pass.h"

#include <algorithm>
#include <vector>

namespace drawmeter::vulkan {
namespace {

class SplitRendering final : public SplitPass {
 public:
  explicit SplitRendering(const VkRenderingInfo& info)
      : info_(info),
        originals_(info.pColorAttachments, info.pColorAttachments + info.colorAttachmentCount) {
    for (const VkRenderingAttachmentInfo* one : {info.pDepthAttachment, info.pStencilAttachment}) {
      originals_.push_back(one ? *one : VkRenderingAttachmentInfo{});
    }
    attachments_ = originals_;
    info_.pColorAttachments = attachments_.data();
    if (info.pDepthAttachment) info_.pDepthAttachment = &attachments_[info.colorAttachmentCount];
    if (info.pStencilAttachment) info_.pStencilAttachment = &attachments_.back();
  }

  bool is_safe() const {
    return std::all_of(originals_.begin(), originals_.end(), [](const auto& one) {
      return !one.pNext && (!one.imageView || allows_pieces(one.loadOp));
    });
  }

  void begin(const DeviceTable& next, VkCommandBuffer commands, Piece piece) override {
    for (size_t i = 0; i < originals_.size(); ++i) {
      VkRenderingAttachmentInfo& one = attachments_[i] = originals_[i];
      const bool is_stencil = i + 1 == originals_.size();
      one.loadOp = load_op(piece, one.loadOp);
      one.storeOp = store_op(piece, one.storeOp, one.imageLayout,
                             is_stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_DEPTH_BIT);
      if (piece == Piece::last) continue;
      one.resolveMode = VK_RESOLVE_MODE_NONE;
      one.resolveImageView = VK_NULL_HANDLE;
    }
    next.CmdBeginRendering(commands, &info_);
  }

  void end(const DeviceTable& next, VkCommandBuffer commands) override {
    next.CmdEndRendering(commands);
  }

 private:
  VkRenderingInfo info_;
  std::vector<VkRenderingAttachmentInfo> originals_;  // The colours, then depth, then stencil.
  std::vector<VkRenderingAttachmentInfo> attachments_;
};

class SplitRenderPass final : public SplitPass {
 public:
  SplitRenderPass(const VkRenderPassBeginInfo& info, std::shared_ptr<const RenderPass> pass)
      : info_(info), pass_(std::move(pass)) {
    if (!info.pNext) return;
    imageless_ = *static_cast<const VkRenderPassAttachmentBeginInfo*>(info.pNext);
    views_.assign(imageless_.pAttachments, imageless_.pAttachments + imageless_.attachmentCount);
    imageless_.pAttachments = views_.data();
    info_.pNext = &imageless_;
  }

  void begin(const DeviceTable& next, VkCommandBuffer commands, Piece piece) override {
    info_.renderPass = pass_->piece(piece);
    next.CmdBeginRenderPass(commands, &info_, VK_SUBPASS_CONTENTS_INLINE);
    // The first piece, which alone clears, begins while the program's values are still there.
    info_.clearValueCount = 0;
    info_.pClearValues = nullptr;
  }

  void end(const DeviceTable& next, VkCommandBuffer commands) override {
    next.CmdEndRenderPass(commands);
  }

 private:
  VkRenderPassBeginInfo info_;
  std::shared_ptr<const RenderPass> pass_;
  VkRenderPassAttachmentBeginInfo imageless_{};
  std::vector<VkImageView> views_;
};

}  // namespace

std::unique_ptr<SplitPass> SplitPass::of(const VkRenderingInfo& info) {
  if (info.pNext || info.flags != 0) return nullptr;
  auto split = std::make_unique<SplitRendering>(info);
  return split->is_safe() ? std::move(split) : nullptr;
}

std::unique_ptr<SplitPass> SplitPass::of(const VkRenderPassBeginInfo& info,
                                         const std::shared_ptr<const RenderPass>& pass) {
  const auto* next = static_cast<const VkBaseInStructure*>(info.pNext);
  const bool is_plain =
      !next || (next->sType == VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO && !next->pNext);
  if (!is_plain || !pass->has_pieces()) return nullptr;
  return std::make_unique<SplitRenderPass>(info, pass);
}

}  // namespace drawmeter::vulkan
