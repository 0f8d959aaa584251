#include "layer/gl/state_reader.h"

#include <algorithm>
#include <charconv>

#include "layer/gl/arguments.h"

namespace drawmeter::gl {

struct TextureKind {
  // Which of a size and filters it can be asked for.
  enum class Has : uint8_t { nothing, size, both };

  std::string_view word;
  GLenum target;
  GLenum binding;
  Has has;
  std::array<GLenum, 4> samplers;  // The types of the uniforms that read it.
};

namespace {

using Has = TextureKind::Has;

// The first five are those of fixed-function drawing, in the order in which they win over another.
// clang-format off
constexpr TextureKind texture_kinds[] = {
  {"cube", GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, Has::both,
   {GL_SAMPLER_CUBE, GL_INT_SAMPLER_CUBE, GL_UNSIGNED_INT_SAMPLER_CUBE, GL_SAMPLER_CUBE_SHADOW}},
  {"3D", GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, Has::both,
   {GL_SAMPLER_3D, GL_INT_SAMPLER_3D, GL_UNSIGNED_INT_SAMPLER_3D}},
  {"rectangle", GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, Has::both,
   {GL_SAMPLER_2D_RECT, GL_INT_SAMPLER_2D_RECT, GL_UNSIGNED_INT_SAMPLER_2D_RECT,
    GL_SAMPLER_2D_RECT_SHADOW}},
  {"2D", GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, Has::both,
   {GL_SAMPLER_2D, GL_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D, GL_SAMPLER_2D_SHADOW}},
  {"1D", GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D, Has::both,
   {GL_SAMPLER_1D, GL_INT_SAMPLER_1D, GL_UNSIGNED_INT_SAMPLER_1D, GL_SAMPLER_1D_SHADOW}},
  {"1D array", GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY, Has::both,
   {GL_SAMPLER_1D_ARRAY, GL_INT_SAMPLER_1D_ARRAY, GL_UNSIGNED_INT_SAMPLER_1D_ARRAY,
    GL_SAMPLER_1D_ARRAY_SHADOW}},
  {"2D array", GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, Has::both,
   {GL_SAMPLER_2D_ARRAY, GL_INT_SAMPLER_2D_ARRAY, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY,
    GL_SAMPLER_2D_ARRAY_SHADOW}},
  {"cube array", GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, Has::both,
   {GL_SAMPLER_CUBE_MAP_ARRAY, GL_INT_SAMPLER_CUBE_MAP_ARRAY,
    GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY, GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW}},
  {"multisample", GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE, Has::size,
   {GL_SAMPLER_2D_MULTISAMPLE, GL_INT_SAMPLER_2D_MULTISAMPLE,
    GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE}},
  {"multisample array", GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY,
   Has::size,
   {GL_SAMPLER_2D_MULTISAMPLE_ARRAY, GL_INT_SAMPLER_2D_MULTISAMPLE_ARRAY,
    GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY}},
  {"buffer", GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER, Has::nothing,
   {GL_SAMPLER_BUFFER, GL_INT_SAMPLER_BUFFER, GL_UNSIGNED_INT_SAMPLER_BUFFER}},
  {"external", GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BINDING_EXTERNAL_OES, Has::nothing,
   {GL_SAMPLER_EXTERNAL_OES}},
};

// These are in the order of DrawState's values.
constexpr GLenum topologies[] = {
  GL_POINTS, GL_LINES, GL_LINE_STRIP, GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN,
  GL_LINES_ADJACENCY, GL_LINE_STRIP_ADJACENCY, GL_TRIANGLES_ADJACENCY, GL_TRIANGLE_STRIP_ADJACENCY,
  GL_PATCHES, GL_LINE_LOOP, GL_QUADS, GL_QUAD_STRIP, GL_POLYGON};
constexpr GLenum culled_faces[] = {GL_NONE, GL_FRONT, GL_BACK, GL_FRONT_AND_BACK};
constexpr GLenum blend_factors[] = {
  GL_ZERO, GL_ONE, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR,
  GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA, GL_CONSTANT_COLOR,
  GL_ONE_MINUS_CONSTANT_COLOR, GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA,
  GL_SRC_ALPHA_SATURATE, GL_SRC1_COLOR, GL_ONE_MINUS_SRC1_COLOR, GL_SRC1_ALPHA,
  GL_ONE_MINUS_SRC1_ALPHA};
constexpr GLenum blend_operations[] = {
  GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};

constexpr std::pair<GLenum, std::string_view> filter_words[] = {
  {GL_NEAREST, "nearest"}, {GL_LINEAR, "linear"},
  {GL_NEAREST_MIPMAP_NEAREST, "nearest mipmap nearest"},
  {GL_LINEAR_MIPMAP_NEAREST, "linear mipmap nearest"},
  {GL_NEAREST_MIPMAP_LINEAR, "nearest mipmap linear"},
  {GL_LINEAR_MIPMAP_LINEAR, "linear mipmap linear"}};
// clang-format on

constexpr size_t most_textures = 32;

uint32_t place_in(std::span<const GLenum> values, GLenum value) {
  const auto found = std::ranges::find(values, value);
  return found == values.end() ? DrawState::unknown : found - values.begin();
}

std::string_view filter_word(GLenum filter) {
  const auto* found = std::ranges::find(filter_words, filter, [](auto one) { return one.first; });
  return found == std::end(filter_words) ? "" : found->second;
}

bool is_compressed(std::string_view format) {
  return format.find("TC") != format.npos || format.find("EAC") != format.npos;
}

// From a name such as RGBA16F, RGB10_A2 or D24S8. It is 0 for one that gives no widths.
uint64_t texel_bits(std::string_view format) {
  if (format == "RGB565") return 16;
  if (is_compressed(format)) return 0;
  uint64_t bits = 0;
  for (size_t digit = 0; (digit = format.find_first_of("123456789")) != format.npos;) {
    const std::string_view letters = format.substr(0, digit);
    const size_t channels = letters.size() - (letters.find_last_not_of("RGBA") + 1);
    uint64_t width = 0;
    const char* end = std::from_chars(&format[digit], format.data() + format.size(), width).ptr;
    bits += width * (letters.ends_with("ALPHA") ? 1 : std::max<size_t>(channels, 1));
    format.remove_prefix(end - format.data());
  }
  return bits;
}

// Compressed formats have blocks of 4 by 4 texels, but ASTC's name their size.
uint64_t image_bytes(std::string_view format, GLsizei width, GLsizei height) {
  const auto has = [&](std::string_view part) { return format.find(part) != format.npos; };
  if (!is_compressed(format)) return amount(width) * amount(height) * texel_bits(format) / 8;
  unsigned across = 4, down = 4;
  if (has("ASTC")) {
    const char* end = format.data() + format.size();
    const char* cross = std::from_chars(&format[format.rfind('_') + 1], end, across).ptr;
    if (cross == end || std::from_chars(cross + 1, end, down).ptr != end) return 0;
  }
  const bool is_half = has("DXT1") || has("TC1") || has("R11_EAC") || format.ends_with("ETC2");
  return (amount(width) + across - 1) / across * ((amount(height) + down - 1) / down) *
         (is_half ? 8 : 16);
}

// Of the buffers that `mask` names.
uint64_t masked_bits(const Targets::Formats& formats, GLbitfield mask) {
  uint64_t bits = 0;
  bool is_known = true;
  const auto add = [&](std::string_view format) {
    bits += texel_bits(format);
    is_known &= texel_bits(format) > 0;
  };
  if (mask & GL_COLOR_BUFFER_BIT && !formats.colours.empty()) {
    // Which of several colour attachments are written is not known.
    if (formats.colours.size() > 1) return 0;
    add(formats.colours[0]);
  }
  const std::string_view depth = formats.depth, stencil = formats.stencil;
  if (mask & GL_DEPTH_BUFFER_BIT && !depth.empty()) add(depth.substr(0, depth.find('S')));
  if (mask & GL_STENCIL_BUFFER_BIT && !stencil.empty()) {
    add(stencil.substr(std::min(stencil.find('S'), stencil.size())));
  }
  return is_known ? bits : 0;
}

}  // namespace

StateReader::StateReader(const Functions& gl, const Capabilities& capabilities, Programs& programs,
                         Bindings& bindings, Targets& targets)
    : gl_(gl),
      capabilities_(capabilities),
      programs_(programs),
      bindings_(bindings),
      targets_(targets),
      has_sampler_objects_(has(33, 30) || capabilities.has("GL_ARB_sampler_objects")),
      has_anisotropy_(capabilities.has("GL_EXT_texture_filter_anisotropic") ||
                      capabilities.has("GL_ARB_texture_filter_anisotropic")),
      has_assembly_programs_(capabilities.has("GL_ARB_fragment_program")) {}

uint32_t StateReader::state_of_draw(std::optional<GLenum> mode) {
  if (!has(20, 20)) return 0;
  DrawState state;
  const auto read_box = [&](GLenum name, Setting width, Setting height) {
    GLint box[4] = {};
    gl_.GetIntegerv(name, box);
    state[width] = box[2];
    state[height] = box[3];
  };
  if (mode) state[Setting::topology] = place_in(topologies, *mode);
  state[Setting::discard] = has(30, 30) && get(GL_RASTERIZER_DISCARD);
  read_box(GL_VIEWPORT, Setting::viewport_width, Setting::viewport_height);
  if (get(GL_SCISSOR_TEST))
    read_box(GL_SCISSOR_BOX, Setting::scissor_width, Setting::scissor_height);
  state[Setting::cull] = get(GL_CULL_FACE) ? place_in(culled_faces, get(GL_CULL_FACE_MODE)) : 0;
  const uint32_t samples = get(GL_SAMPLES);
  const bool multisamples = samples > 1 && (capabilities_.es || get(GL_MULTISAMPLE));
  state[Setting::samples] = multisamples ? samples : 1;
  state[Setting::sample_shading] = multisamples && has(40, 32) && get(GL_SAMPLE_SHADING);
  state[Setting::stencil_test] = get(GL_STENCIL_TEST);
  state[Setting::depth_test] = get(GL_DEPTH_TEST);
  if (state[Setting::depth_test]) {
    state[Setting::depth_write] = get(GL_DEPTH_WRITEMASK);
    state[Setting::depth_compare] = get(GL_DEPTH_FUNC) - GL_NEVER;
  }
  state[Setting::blended] = blended_buffers();
  if (state[Setting::blended] == 1) {
    state[Setting::blend_source] = place_in(blend_factors, get(GL_BLEND_SRC_RGB));
    state[Setting::blend_destination] = place_in(blend_factors, get(GL_BLEND_DST_RGB));
    state[Setting::blend_operation] = place_in(blend_operations, get(GL_BLEND_EQUATION_RGB));
  }
  read_textures(/*dispatch=*/false);
  return state_number(state, textures_);
}

uint32_t StateReader::state_of_dispatch() {
  read_textures(/*dispatch=*/true);
  return textures_.empty() ? 0 : state_number({}, textures_);
}

// Only the first one's bit.
uint32_t StateReader::blended_buffers() const {
  if (get(GL_BLEND)) return 1;
  const uint32_t buffers = has(30, 32) && targets_.bound() != 0 ? get(GL_MAX_DRAW_BUFFERS) : 0;
  for (uint32_t i = 1; i < buffers; ++i) {
    if (gl_.IsEnabledi(GL_BLEND, i) && get(GL_DRAW_BUFFER0 + i) != GL_NONE) return 1U << i;
  }
  return 0;
}

void StateReader::read_textures(bool dispatch) {
  textures_.clear();
  if (!has(20, 20)) return;
  if (const uint64_t version = programs_.version(); std::exchange(version_, version) != version) {
    samplers_.clear();
  }
  const uint32_t units = get(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS), active = get(GL_ACTIVE_TEXTURE);
  // Also if we run out of memory.
  const auto put_back = [active](const Functions* gl) { gl->ActiveTexture(active); };
  std::unique_ptr<const Functions, decltype(put_back)> switched(nullptr, put_back);
  const auto activate = [&](uint32_t unit) {
    if (!switched && GL_TEXTURE0 + unit == active) return;
    if (!switched) switched.reset(&gl_);
    gl_.ActiveTexture(GL_TEXTURE0 + unit);
  };
  for (const GLuint program : bindings_.programs_for(dispatch)) {
    for (const Sampler& sampler : samplers_of(program)) {
      GLint unit[2] = {};  // A bindless one has a handle of 64 bits.
      gl_.GetUniformiv(program, sampler.location, unit);
      if (static_cast<uint32_t>(unit[0]) >= units || unit[1] != 0) continue;
      activate(unit[0]);
      add_texture(unit[0], *sampler.kind, sampler.name);
    }
  }
  if (dispatch || !capabilities_.compatibility ||
      bindings_.graphics().hashes[static_cast<size_t>(Stage::fs)] != 0 ||
      (has_assembly_programs_ && get(GL_FRAGMENT_PROGRAM_ARB))) {
    return;
  }
  for (uint32_t unit = 0, count = get(GL_MAX_TEXTURE_UNITS); unit < count; ++unit) {
    activate(unit);
    for (const TextureKind& kind : std::span(texture_kinds).first(5)) {
      if ((kind.target == GL_TEXTURE_RECTANGLE && !has(31, 0)) || !get(kind.target)) continue;
      add_texture(unit, kind, "");
      break;
    }
  }
}

const std::vector<StateReader::Sampler>& StateReader::samplers_of(GLuint program) {
  const auto [found, is_new] = samplers_.try_emplace(program);
  std::vector<Sampler>& samplers = found->second;
  if (!is_new) return samplers;
  // One that is in use may have failed to link again, and then answers no questions.
  GLint linked = 0, uniforms = 0;
  if (gl_.IsProgram(program)) gl_.GetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked) gl_.GetProgramiv(program, GL_ACTIVE_UNIFORMS, &uniforms);
  for (GLint i = 0; i < uniforms; ++i) {
    char text[256] = "";
    GLint count = 0;
    GLenum type = 0;
    gl_.GetActiveUniform(program, i, sizeof text, nullptr, &count, &type, text);
    const auto* kind = std::ranges::find_if(texture_kinds, [&](const TextureKind& one) {
      return type != 0 && std::ranges::count(one.samplers, type) > 0;
    });
    if (kind == std::end(texture_kinds)) continue;
    std::string base = text;
    const bool is_array = base.ends_with("[0]");
    if (is_array) base.resize(base.size() - 3);
    for (GLint item = 0; item < count && samplers.size() < most_textures; ++item) {
      const std::string name =
          is_array || count > 1 ? base + '[' + std::to_string(item) + ']' : base;
      const GLint location = gl_.GetUniformLocation(program, name.c_str());
      if (location >= 0) samplers.push_back({name, location, kind});
    }
  }
  return samplers;
}

// Its unit must be the active one.
void StateReader::add_texture(uint32_t unit, const TextureKind& kind, std::string_view sampler) {
  Targets::Image image = targets_.image({GL_TEXTURE, get(kind.binding)});
  BoundTexture& texture = textures_.emplace_back(BoundTexture{
      .facts = {unit}, .sampler = sampler, .kind = kind.word, .label = std::move(image.label)});
  if (kind.has == Has::nothing) return;
  GLenum format = image.storage.format;
  if (has(20, 31)) {
    const auto of_image = [&](GLenum name) {
      GLint value = 0;
      gl_.GetTexLevelParameteriv(
          kind.target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : kind.target, 0,
          name, &value);
      return static_cast<uint32_t>(value);
    };
    texture.facts.size = {of_image(GL_TEXTURE_WIDTH), of_image(GL_TEXTURE_HEIGHT),
                          of_image(GL_TEXTURE_DEPTH)};
    format = of_image(GL_TEXTURE_INTERNAL_FORMAT);
  } else {
    texture.facts.size = {static_cast<uint32_t>(image.storage.width),
                          static_cast<uint32_t>(image.storage.height)};
  }
  if (texture.facts.size[0] > 0 && format_name(format) != "?") texture.format = format_name(format);
  if (kind.has == Has::size) return;
  const GLuint object = has_sampler_objects_ ? get(GL_SAMPLER_BINDING) : 0;
  // Another context may have deleted it, and it stays bound here.
  if (object != 0 && !gl_.IsSampler(object)) return;
  const auto parameter = [&](GLenum name) {
    GLint value = 0;
    object != 0 ? gl_.GetSamplerParameteriv(object, name, &value)
                : gl_.GetTexParameteriv(kind.target, name, &value);
    return static_cast<uint32_t>(value);
  };
  texture.min_filter = filter_word(parameter(GL_TEXTURE_MIN_FILTER));
  texture.mag_filter = filter_word(parameter(GL_TEXTURE_MAG_FILTER));
  if (has_anisotropy_) texture.facts.anisotropy = parameter(GL_TEXTURE_MAX_ANISOTROPY);
}

uint64_t StateReader::copied_bytes(GLenum target, GLuint image, GLsizei width, GLsizei height,
                                   GLsizei depth) const {
  const GLenum kind = target == GL_RENDERBUFFER ? GL_RENDERBUFFER : GL_TEXTURE;
  const Targets::Storage storage = targets_.image({kind, image}).storage;
  return new_texture_bytes(storage.format, width, height) * amount(depth) *
         std::max(storage.samples, 1);
}

// The program's target may be one that this context lacks.
GLuint StateReader::bound_texture(GLenum target) const {
  return target == GL_TEXTURE_2D ? get(GL_TEXTURE_BINDING_2D) : 0;
}

uint64_t StateReader::bound_texture_bytes(GLenum target, GLsizei width, GLsizei height) const {
  return copied_bytes(GL_TEXTURE, bound_texture(target), width, height, 1);
}

uint64_t StateReader::new_texture_bytes(GLenum format, GLsizei width, GLsizei height) {
  return image_bytes(format_name(format), width, height);
}

uint64_t StateReader::blit_bytes(GLbitfield mask, int64_t x0, int64_t y0, int64_t x1,
                                 int64_t y1) const {
  return static_cast<uint64_t>(std::abs(x1 - x0)) * std::abs(y1 - y0) *
         masked_bits(targets_.formats(), mask) / 8;
}

uint64_t StateReader::clear_bytes(GLbitfield mask) const {
  if (may_be_layered()) return 0;
  GLint box[4] = {};
  gl_.GetIntegerv(GL_COLOR_WRITEMASK, box);
  if (std::ranges::count(box, GL_FALSE) == 4) mask &= ~GL_COLOR_BUFFER_BIT;
  if (!get(GL_DEPTH_WRITEMASK)) mask &= ~GL_DEPTH_BUFFER_BIT;
  if (!get(GL_STENCIL_WRITEMASK)) mask &= ~GL_STENCIL_BUFFER_BIT;
  const Targets::Storage& shape = targets_.shape();
  const bool has_scissor = get(GL_SCISSOR_TEST);
  if (has_scissor) gl_.GetIntegerv(GL_SCISSOR_BOX, box);
  const auto within = [&](int64_t start, int64_t size, GLsizei whole) -> uint64_t {
    if (!has_scissor) return amount(whole);
    return std::max<int64_t>(0,
                             std::min<int64_t>(start + size, whole) - std::max<int64_t>(start, 0));
  };
  return within(box[0], box[2], shape.width) * within(box[1], box[3], shape.height) *
         std::max(shape.samples, 1) * masked_bits(targets_.formats(), mask) / 8;
}

uint64_t StateReader::buffer_clear_bytes(GLenum buffer, GLint index) const {
  if (index != 0) return 0;
  return clear_bytes(buffer == GL_COLOR     ? GL_COLOR_BUFFER_BIT
                     : buffer == GL_DEPTH   ? GL_DEPTH_BUFFER_BIT
                     : buffer == GL_STENCIL ? GL_STENCIL_BUFFER_BIT
                                            : GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

// A clear then fills all layers, whose number is not known. If one attachment is layered, all are.
bool StateReader::may_be_layered() const {
  if (targets_.bound() == 0 || !has(32, 32)) return targets_.is_multiview();
  for (const GLenum point : {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT}) {
    const auto of_attachment = [&](GLenum name) {
      GLint value = 0;
      gl_.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, point, name, &value);
      return value;
    };
    const GLint kind = of_attachment(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (kind == GL_NONE) continue;
    return targets_.is_multiview() ||
           (kind == GL_TEXTURE && of_attachment(GL_FRAMEBUFFER_ATTACHMENT_LAYERED));
  }
  return true;
}

uint64_t StateReader::mipmap_bytes(GLenum target) const {
  const GLuint texture = has(43, 30) ? bound_texture(target) : 0;
  if (texture == 0) return 0;
  const auto parameter = [&](GLenum name) {
    GLint value = 0;
    gl_.GetTexParameteriv(target, name, &value);
    return value;
  };
  const Targets::Storage whole = targets_.image({GL_TEXTURE, texture}).storage;
  GLint last = parameter(GL_TEXTURE_MAX_LEVEL);
  if (const GLint levels = parameter(GL_TEXTURE_IMMUTABLE_LEVELS))
    last = std::min(last, levels - 1);
  uint64_t bytes = 0;
  for (GLint level = std::clamp(parameter(GL_TEXTURE_BASE_LEVEL), 0, 30) + 1;
       level <= last && std::max(whole.width, whole.height) >> level > 0; ++level) {
    bytes += new_texture_bytes(whole.format, std::max(whole.width >> level, 1),
                               std::max(whole.height >> level, 1));
  }
  return bytes;
}

}  // namespace drawmeter::gl
