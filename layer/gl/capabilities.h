// What a context can do. Using anything else would raise an error that the program could see.
#pragma once

#include <set>
#include <string>

#include "generated/gl_api.h"
#include "measure/model/drivers.h"
#include "perf/gpu.h"

namespace drawmeter::gl {

struct Capabilities {
  // Of the current context.
  explicit Capabilities(const Lookup& lookup);

  bool has(const std::string& extension) const { return extensions.contains(extension); }

  std::string renderer;
  std::string version_text;
  DriverTraits traits;
  perf::GpuIdentity gpu;  // As far as GL tells. The window system may know more.
  bool es = false;
  int version = 0;  // 46 for 4.6.
  std::set<std::string> extensions;

  // It has glBegin and display lists, and the program may choose the names of its queries.
  bool compatibility = false;
  uint32_t stamp_bits = 0;  // 0 if it has no timer queries.
  bool only_times_spans = false;
  bool reads_clock = false;
  bool reports_disjoint = false;
  bool query_buffers = false;
  bool pixel_buffers = false;
  bool times_multiview = false;
  bool flushes_at_release = true;
};

GLint get_integer(const Functions& gl, GLenum name);

}  // namespace drawmeter::gl
