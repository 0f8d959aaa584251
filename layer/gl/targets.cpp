#include "layer/gl/targets.h"

#include <algorithm>
#include <utility>

#include "measure/format/csv.h"

namespace drawmeter::gl {
namespace {

constexpr std::pair<GLenum, GLenum> image_bindings[] = {
    {GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING},
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
    {GL_TEXTURE_CUBE_MAP_POSITIVE_X, GL_TEXTURE_BINDING_CUBE_MAP},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
};

GLsizei at_level(GLsizei size, GLint level) {
  return size > 0 ? std::max(1, size >> std::clamp(level, 0, 30)) : 0;
}

std::string size_text(GLsizei width, GLsizei height) {
  return width > 0 ? std::to_string(width) + "x" + std::to_string(height) : "?x?";
}

std::string samples_text(GLsizei samples) {
  return samples > 1 ? " " + std::to_string(samples) + "x" : "";
}

struct Channel {
  char letter;
  GLenum old_name;  // For glGetIntegerv, which lost these in GL 3.1.
  GLenum name;
  GLenum buffer;  // 0 for the colour buffer.
};

constexpr Channel colour_channels[] = {
    {'R', GL_RED_BITS, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE},
    {'G', GL_GREEN_BITS, GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE},
    {'B', GL_BLUE_BITS, GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE},
    {'A', GL_ALPHA_BITS, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE},
};
constexpr Channel depth_channels[] = {
    {'D', GL_DEPTH_BITS, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE, GL_DEPTH},
    {'S', GL_STENCIL_BITS, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE, GL_STENCIL},
};

GLint surface_bits(const Functions& gl, const Capabilities& capabilities, const Channel& channel) {
  if (capabilities.es || capabilities.compatibility) return get_integer(gl, channel.old_name);
  const GLenum colour = get_integer(gl, GL_DOUBLEBUFFER) ? GL_BACK_LEFT : GL_FRONT_LEFT;
  const auto get = [&](GLenum name) {
    GLint value = 0;
    gl.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER,
                                           channel.buffer ? channel.buffer : colour, name, &value);
    return value;
  };
  return get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE ? 0 : get(channel.name);
}

// RGBA8 if the channels are equally wide, else as in R5G6B5 or D24S8.
std::string surface_format(const Functions& gl, const Capabilities& capabilities,
                           std::span<const Channel> channels) {
  std::string letters;
  std::string spelled_out;
  std::set<GLint> widths;
  for (const Channel& channel : channels) {
    const GLint bits = surface_bits(gl, capabilities, channel);
    if (bits == 0) continue;
    letters += channel.letter;
    spelled_out += channel.letter + std::to_string(bits);
    widths.insert(bits);
  }
  return widths.size() == 1 ? letters + std::to_string(*widths.begin()) : spelled_out;
}

}  // namespace

Targets::ImageName Targets::bound_image(GLenum target) const {
  const GLenum kind = target == GL_RENDERBUFFER ? GL_RENDERBUFFER : GL_TEXTURE;
  for (const auto& [known, binding] : image_bindings) {
    if (known == target) return {kind, static_cast<GLuint>(get_integer(gl_, binding))};
  }
  return {kind, 0};
}

const std::shared_ptr<Targets::Image>& Targets::image_named(ImageName image) {
  std::shared_ptr<Image>& found = shared_.images[image.key()];
  if (!found) found = std::make_shared<Image>();
  return found;
}

void Targets::store(ImageName image, const Storage& storage) {
  const std::lock_guard lock(shared_.mutex);
  const std::shared_ptr<Image>& stored = image_named(image);
  stored->storage = storage;
  for (const auto& [point, attachment] : framebuffers_[of_pass_].attachments) {
    if (attachment.image == stored) end_pass();
  }
}

void Targets::add_view(GLuint texture, GLuint original, GLenum format, GLuint level) {
  const std::lock_guard lock(shared_.mutex);
  const Storage whole = image_named({GL_TEXTURE, original})->storage;
  const auto first = static_cast<GLint>(level);
  image_named({GL_TEXTURE, texture})->storage = {
      at_level(whole.width, first), at_level(whole.height, first), format, whole.samples};
}

void Targets::set_label(ImageName image, std::string_view label) {
  const std::lock_guard lock(shared_.mutex);
  image_named(image)->label = label.substr(0, longest_text);
}

Targets::Image Targets::image(ImageName name) const {
  const std::lock_guard lock(shared_.mutex);
  const auto found = shared_.images.find(name.key());
  return found == shared_.images.end() ? Image{} : *found->second;
}

// A deleted image leaves the framebuffers that are bound, and stays in the others.
void Targets::remove_images(GLenum kind, std::span<const GLuint> names) {
  const std::lock_guard lock(shared_.mutex);
  for (const GLuint name : names) {
    const auto removed = shared_.images.extract(ImageName{kind, name}.key());
    if (!removed) continue;
    const auto holds_it = [&](const auto& entry) { return entry.second.image == removed.mapped(); };
    for (const GLuint bound : {draw_, read_}) {
      if (std::erase_if(framebuffers_[bound].attachments, holds_it) && bound == of_pass_)
        end_pass();
    }
  }
}

void Targets::bind(GLenum target, GLuint framebuffer) {
  if (target == GL_FRAMEBUFFER || target == GL_DRAW_FRAMEBUFFER) draw_ = framebuffer;
  if (target == GL_FRAMEBUFFER || target == GL_READ_FRAMEBUFFER) read_ = framebuffer;
}

void Targets::attach(GLuint framebuffer, GLenum point, ImageName image, const View& view) {
  if (point == GL_DEPTH_STENCIL_ATTACHMENT) {
    attach(framebuffer, GL_DEPTH_ATTACHMENT, image, view);
    return attach(framebuffer, GL_STENCIL_ATTACHMENT, image, view);
  }
  if (framebuffer == 0) return;
  const std::lock_guard lock(shared_.mutex);
  std::map<GLenum, Attachment>& attachments = framebuffers_[framebuffer].attachments;
  if (image.name == 0) {
    attachments.erase(point);
  } else {
    attachments[point] = {image_named(image), view};
  }
  if (framebuffer == of_pass_) end_pass();
}

void Targets::set_framebuffer_label(GLuint framebuffer, std::string_view label) {
  framebuffers_[framebuffer].label = label.substr(0, longest_text);
}

void Targets::remove_framebuffers(std::span<const GLuint> framebuffers) {
  for (const GLuint framebuffer : framebuffers) {
    if (framebuffer == 0) continue;
    framebuffers_.erase(framebuffer);
    if (framebuffer == of_pass_) end_pass();
    if (framebuffer == draw_) draw_ = 0;
    if (framebuffer == read_) read_ = 0;
  }
}

void Targets::set_surface(Size size) {
  surface_size_ = size;
  knows_surface_ = false;
  if (of_pass_ == 0) end_pass();
}

void Targets::begin_pass(GLuint framebuffer) {
  in_pass_ = true;
  of_pass_ = framebuffer;
  multiview_ = false;
  shape_ = {};
  formats_.colours.clear();
  formats_.depth = formats_.stencil = {};
  if (framebuffer == 0) return describe_surface();
  describe(framebuffers_[framebuffer]);
}

void Targets::describe(const Framebuffer& framebuffer) {
  const std::lock_guard lock(shared_.mutex);
  description_ = "no attachments";
  const Attachment* first = nullptr;
  const Image* previous = nullptr;
  for (const auto& [point, attachment] : framebuffer.attachments) {
    const Storage& storage = attachment.image->storage;
    const std::string_view format = format_name(storage.format);
    (point == GL_DEPTH_ATTACHMENT     ? formats_.depth
     : point == GL_STENCIL_ATTACHMENT ? formats_.stencil
                                      : formats_.colours.emplace_back()) = format;
    if (point == GL_STENCIL_ATTACHMENT && attachment.image.get() == previous) continue;
    previous = attachment.image.get();
    if (!first) {
      const GLint level = attachment.view.level;
      shape_ = {.width = at_level(storage.width, level),
                .height = at_level(storage.height, level),
                .samples = std::max(storage.samples, attachment.view.samples)};
      description_ = size_text(shape_.width, shape_.height);
    }
    description_.append(first ? "+" : " ").append(format);
    if (!first) first = &attachment;
  }
  if (first) {
    description_ += samples_text(shape_.samples);
    multiview_ = first->view.multiview;
  }
  const bool image_has_label = first && !first->image->label.empty();
  const std::string& label = image_has_label ? first->image->label : framebuffer.label;
  if (!label.empty()) description_.append(" ").append(label);
}

void Targets::describe_surface() {
  if (!knows_surface_ && draw_ == 0 && surface_size_.width > 0) {
    knows_surface_ = true;
    surface_colour_ = surface_format(gl_, capabilities_, colour_channels);
    surface_depth_ = surface_format(gl_, capabilities_, depth_channels);
    surface_samples_ = get_integer(gl_, GL_SAMPLES);
  }
  shape_ = {surface_size_.width, surface_size_.height, 0, surface_samples_};
  description_ = size_text(surface_size_.width, surface_size_.height);
  if (!knows_surface_) return;
  if (!surface_colour_.empty()) formats_.colours.emplace_back(surface_colour_);
  if (surface_depth_.starts_with('D')) formats_.depth = surface_depth_;
  if (surface_depth_.find('S') != std::string::npos) formats_.stencil = surface_depth_;
  description_.append(" ").append(surface_colour_).append(surface_depth_.empty() ? "" : "+");
  description_.append(surface_depth_).append(samples_text(surface_samples_));
}

}  // namespace drawmeter::gl
