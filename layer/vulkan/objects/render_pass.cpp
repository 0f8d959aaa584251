#include "layer/vulkan/objects/render_pass.h"

#include <algorithm>

#include "layer/vulkan/chain.h"

namespace drawmeter::vulkan {
namespace {

uint32_t view_mask_of(const VkRenderPassCreateInfo& info, uint32_t subpass) {
  const auto* views = find_in_chain<VkRenderPassMultiviewCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  return views && subpass < views->subpassCount ? views->pViewMasks[subpass] : 0;
}

uint32_t view_mask_of(const VkRenderPassCreateInfo2& info, uint32_t subpass) {
  return info.pSubpasses[subpass].viewMask;
}

const VkAttachmentReference* depth_resolve_of(const VkSubpassDescription&) { return nullptr; }

const VkAttachmentReference2* depth_resolve_of(const VkSubpassDescription2& subpass) {
  const auto* resolve = find_in_chain<VkSubpassDescriptionDepthStencilResolve>(
      subpass.pNext, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
  return resolve ? resolve->pDepthStencilResolveAttachment : nullptr;
}

// The references of a subpass that name an attachment, by their role.
template <class Description>
struct References {
  using Reference = std::remove_cvref_t<decltype(*Description{}.pColorAttachments)>;
  using List = std::vector<Reference>;

  explicit References(const Description& subpass) {
    add(colors, subpass.pColorAttachments, subpass.colorAttachmentCount);
    add(depth, subpass.pDepthStencilAttachment, 1);
    add(resolves, subpass.pResolveAttachments, subpass.colorAttachmentCount);
    add(resolves, depth_resolve_of(subpass), 1);
    List inputs;
    add(inputs, subpass.pInputAttachments, subpass.inputAttachmentCount);
  }

  void add(List& list, const Reference* references, uint32_t count) {
    for (const Reference& reference : std::span(references, references ? count : 0)) {
      if (reference.attachment == VK_ATTACHMENT_UNUSED) continue;
      list.push_back(reference);
      all.push_back(reference);
    }
  }

  List colors, depth, resolves, all;
};

// A structure that we do not know could give a pass a meaning that its pieces lack.
template <class Struct>
bool is_plain(const Struct& value, VkStructureType allowed = VK_STRUCTURE_TYPE_MAX_ENUM) {
  if constexpr (requires { value.pNext; }) {
    const auto* next = static_cast<const VkBaseInStructure*>(value.pNext);
    return !next || (next->sType == allowed && !next->pNext);
  }
  return true;
}

// A multiview pass is left whole because bound state is undefined at the start of each subpass.
template <class Info>
bool can_split(const Info& info) {
  if (info.subpassCount != 1 || info.flags != 0 || view_mask_of(info, 0) != 0) return false;
  const auto& subpass = info.pSubpasses[0];
  const auto references = References(subpass).all;
  return subpass.flags == 0 &&
         is_plain(info, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO) &&
         is_plain(subpass, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE) &&
         std::all_of(references.begin(), references.end(),
                     [](const auto& reference) { return is_plain(reference); }) &&
         std::all_of(info.pAttachments, info.pAttachments + info.attachmentCount,
                     [](const auto& one) {
                       return is_plain(one) && allows_pieces(one.loadOp) &&
                              allows_pieces(one.stencilLoadOp);
                     });
}

// Between pieces the attachment rests in `layout`.
template <class Attachment>
void adapt_to_piece(Attachment& one, Piece piece, VkImageLayout layout) {
  one.loadOp = load_op(piece, one.loadOp);
  one.stencilLoadOp = load_op(piece, one.stencilLoadOp);
  one.storeOp = store_op(piece, one.storeOp, layout, VK_IMAGE_ASPECT_DEPTH_BIT);
  one.stencilStoreOp = store_op(piece, one.stencilStoreOp, layout, VK_IMAGE_ASPECT_STENCIL_BIT);
  if (piece != Piece::first) one.initialLayout = layout;
  if (piece != Piece::last) one.finalLayout = layout;
}

}  // namespace

RenderPass::RenderPass(const Driver& driver, const VkRenderPassCreateInfo& info, bool split)
    : driver_(driver) {
  read(info);
  if (split && can_split(info)) make_pieces(info, driver.next.CreateRenderPass);
}

RenderPass::RenderPass(const Driver& driver, const VkRenderPassCreateInfo2& info, bool split)
    : driver_(driver) {
  read(info);
  if (split && can_split(info)) make_pieces(info, driver.next.CreateRenderPass2);
}

RenderPass::~RenderPass() {
  for (VkRenderPass pass : pieces_) {
    if (pass) driver_.next.DestroyRenderPass(driver_.handle, pass, nullptr);
  }
}

template <class Info>
void RenderPass::read(const Info& info) {
  std::vector<bool> used(info.attachmentCount);
  std::vector<uint32_t> depths;
  const auto add_new = [](std::vector<uint32_t>& list, const auto& references) {
    for (const auto& reference : references) {
      if (std::count(list.begin(), list.end(), reference.attachment) == 0) {
        list.push_back(reference.attachment);
      }
    }
  };
  bool previous_resolves = false;
  for (uint32_t index = 0; index < info.subpassCount; ++index) {
    const References references(info.pSubpasses[index]);
    bool clears = false;
    for (const auto& reference : references.all) {
      const auto& attachment = info.pAttachments[reference.attachment];
      clears |= !used.at(reference.attachment) &&
                (attachment.loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR ||
                 attachment.stencilLoadOp == VK_ATTACHMENT_LOAD_OP_CLEAR);
      used[reference.attachment] = true;
    }
    subpasses_.push_back({view_mask_of(info, index), clears || previous_resolves});
    previous_resolves = !references.resolves.empty();
    add_new(drawn_, references.colors);
    add_new(depths, references.depth);
  }
  drawn_.insert(drawn_.end(), depths.begin(), depths.end());
}

template <class Info, class Create>
void RenderPass::make_pieces(const Info& info, Create create) {
  std::vector<VkImageLayout> layouts;
  for (const auto& one : std::span(info.pAttachments, info.attachmentCount)) {
    layouts.push_back(one.finalLayout);
  }
  const References references(info.pSubpasses[0]);
  for (const auto& reference : references.all) layouts[reference.attachment] = reference.layout;

  // Nothing may throw once a piece exists, for our destructor would not run.
  std::vector attachments(info.pAttachments, info.pAttachments + info.attachmentCount);
  for (const Piece piece : {Piece::first, Piece::middle, Piece::last}) {
    for (size_t i = 0; i < attachments.size(); ++i) {
      attachments[i] = info.pAttachments[i];
      adapt_to_piece(attachments[i], piece, layouts[i]);
    }
    // Passes of one subpass are compatible whatever their colour resolves.
    auto subpass = info.pSubpasses[0];
    if (piece != Piece::last) subpass.pResolveAttachments = nullptr;
    Info changed = info;
    changed.pAttachments = attachments.data();
    changed.pSubpasses = &subpass;
    VkRenderPass pass = VK_NULL_HANDLE;
    if (create(driver_.handle, &changed, nullptr, &pass) != VK_SUCCESS) return;
    pieces_[static_cast<size_t>(piece)] = pass;
  }
}

}  // namespace drawmeter::vulkan
