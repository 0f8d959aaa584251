// What a context draws to: its framebuffers and their images, as the `target` column has them.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/os/thread.h"
#include "layer/gl/capabilities.h"

namespace drawmeter::gl {

// All of it is noted as the program sets it up. GLES 2 has no way to ask for a texture's size.
class Targets {
 public:
  struct ImageName {
    GLenum kind;  // GL_TEXTURE or GL_RENDERBUFFER.
    GLuint name;

    uint64_t key() const { return uint64_t{kind} << 32 | name; }
  };

  struct Storage {
    GLsizei width = 0;
    GLsizei height = 0;
    GLenum format = 0;
    GLsizei samples = 0;
  };

  struct Image {
    Storage storage;
    std::string label;
  };

  // For all the contexts that share images.
  struct Shared {
    os::Mutex mutex;
    std::unordered_map<uint64_t, std::shared_ptr<Image>> images;
  };

  // A packed format stands for both its depth and its stencil. Empty for a buffer that is missing.
  struct Formats {
    std::vector<std::string_view> colours;
    std::string_view depth;
    std::string_view stencil;
  };

  // How an image is attached.
  struct View {
    GLint level;
    GLsizei samples;
    bool multiview;
  };

  Targets(const Functions& gl, const Capabilities& capabilities, Shared& shared)
      : gl_(gl), capabilities_(capabilities), shared_(shared) {}

  ImageName bound_image(GLenum target) const;
  void store(ImageName image, const Storage& storage);
  void add_view(GLuint texture, GLuint original, GLenum format, GLuint level);
  void set_label(ImageName image, std::string_view label);
  // Empty if the program has not set it up.
  Image image(ImageName name) const;
  void remove_images(GLenum kind, std::span<const GLuint> names);

  GLuint bound() const { return draw_; }
  GLuint bound_to(GLenum target) const { return target == GL_READ_FRAMEBUFFER ? read_ : draw_; }
  void bind(GLenum target, GLuint framebuffer);
  void attach(GLuint framebuffer, GLenum point, ImageName image, const View& view = {});
  void set_framebuffer_label(GLuint framebuffer, std::string_view label);
  void remove_framebuffers(std::span<const GLuint> framebuffers);

  // Framebuffer 0 is another surface now, or with no size none at all.
  void set_surface(Size size);
  void resize_surface(Size size) { surface_size_ = size; }

  // The pass under way, which lasts until it is ended or its framebuffer changes.
  bool continues_pass(GLuint framebuffer) const { return in_pass_ && framebuffer == of_pass_; }
  void begin_pass(GLuint framebuffer);
  void end_pass() { in_pass_ = false; }
  const std::string& description() const { return description_; }
  // Its size and samples.
  const Storage& shape() const { return shape_; }
  const Formats& formats() const { return formats_; }
  bool is_multiview() const { return multiview_; }

 private:
  struct Attachment {
    std::shared_ptr<Image> image;
    View view;
  };

  struct Framebuffer {
    std::map<GLenum, Attachment> attachments;  // Colours, then depth, then stencil.
    std::string label;
  };

  const std::shared_ptr<Image>& image_named(ImageName image);
  void describe(const Framebuffer& framebuffer);
  void describe_surface();

  const Functions& gl_;
  const Capabilities& capabilities_;
  Shared& shared_;
  std::unordered_map<GLuint, Framebuffer> framebuffers_;
  GLuint draw_ = 0;
  GLuint read_ = 0;
  Size surface_size_;
  bool knows_surface_ = false;  // Its formats and samples.
  std::string surface_colour_;
  std::string surface_depth_;
  GLsizei surface_samples_ = 0;

  bool in_pass_ = false;
  GLuint of_pass_ = 0;
  bool multiview_ = false;
  Storage shape_;
  Formats formats_;
  std::string description_;
};

}  // namespace drawmeter::gl
