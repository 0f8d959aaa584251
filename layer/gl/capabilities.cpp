#include "layer/gl/capabilities.h"

#include <algorithm>

namespace drawmeter::gl {
namespace {

std::string to_text(const GLubyte* text) { return text ? reinterpret_cast<const char*>(text) : ""; }

// From "4.6 (Core Profile) Mesa" or "OpenGL ES 3.2 Mesa".
int version_in(const std::string& text) {
  const size_t major = text.find_first_of("0123456789");
  if (major == std::string::npos || major + 2 >= text.size()) return 0;
  return (text[major] - '0') * 10 + (text[major + 2] - '0');
}

std::set<std::string> extensions_of(const Functions& gl, int version) {
  std::set<std::string> names;
  if (version >= 30) {
    const GLint count = get_integer(gl, GL_NUM_EXTENSIONS);
    for (GLint i = 0; i < count; ++i) names.insert(to_text(gl.GetStringi(GL_EXTENSIONS, i)));
    return names;
  }
  const std::string all = to_text(gl.GetString(GL_EXTENSIONS));
  for (size_t start = 0, end = 0; start < all.size(); start = end + 1) {
    end = std::min(all.find(' ', start), all.size());
    names.insert(all.substr(start, end - start));
  }
  return names;
}

bool is_compatibility(const Functions& gl, const Capabilities& context) {
  if (context.es || context.version < 30) return !context.es;
  if (get_integer(gl, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT) return false;
  if (context.version < 32) return context.version == 30 || context.has("GL_ARB_compatibility");
  return get_integer(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
}

// Only the makers that have sampled sources need to be told apart.
uint32_t vendor_of(const std::string& renderer) {
  constexpr uint32_t another_vendor = 0xffff;
  const auto holds = [&](const char* word) { return renderer.find(word) != std::string::npos; };
  if (holds("Intel")) return perf::intel_vendor;
  return holds("Adreno") || renderer.starts_with("FD") ? perf::qualcomm_vendor : another_vendor;
}

uint32_t counter_bits(const Functions& gl, GLenum target) {
  GLint bits = 0;
  gl.GetQueryiv(target, GL_QUERY_COUNTER_BITS, &bits);
  return static_cast<uint32_t>(bits);
}

}  // namespace

Capabilities::Capabilities(const Lookup& lookup) {
  const auto get_string = reinterpret_cast<decltype(Functions::GetString)>(lookup("glGetString"));
  renderer = to_text(get_string(GL_RENDERER));
  version_text = to_text(get_string(GL_VERSION));
  traits = gl_driver_traits(renderer);
  gpu = {.vendor_id = vendor_of(renderer),
         .name = renderer,
         .mesa = perf::mesa_version_in(version_text)};
  es = version_text.starts_with("OpenGL ES");
  version = version_in(version_text);

  const Functions gl(lookup, es);
  extensions = extensions_of(gl, version);
  compatibility = is_compatibility(gl, *this);
  reports_disjoint = es && has("GL_EXT_disjoint_timer_query");
  if (es ? reports_disjoint : version >= 33 || has("GL_ARB_timer_query")) {
    stamp_bits = std::min(counter_bits(gl, GL_TIMESTAMP), traits.gl_stamp_bits);
  }
  reads_clock = stamp_bits > 0 && (es ? version >= 30 : version >= 32 || has("GL_ARB_sync"));
  // GL_EXT_disjoint_timer_query lets a driver have spans and no stamps, too.
  only_times_spans = stamp_bits == 0 && (es ? reports_disjoint : has("GL_EXT_timer_query")) &&
                     counter_bits(gl, GL_TIME_ELAPSED) > 0;
  if (only_times_spans) stamp_bits = 64;
  query_buffers = !es && (version >= 44 || has("GL_ARB_query_buffer_object") ||
                          has("GL_AMD_query_buffer_object"));
  pixel_buffers = version >= (es ? 30 : 21);
  times_multiview = has("GL_EXT_multiview_timer_query");
  flushes_at_release = !has("GL_KHR_context_flush_control") ||
                       get_integer(gl, GL_CONTEXT_RELEASE_BEHAVIOR) != GL_NONE;
}

GLint get_integer(const Functions& gl, GLenum name) {
  GLint value = 0;
  gl.GetIntegerv(name, &value);
  return value;
}

}  // namespace drawmeter::gl
