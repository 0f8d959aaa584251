// The types of GL, GLX and EGL as the ABI has them, so that the build needs none of their headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace drawmeter::gl {

using GLbitfield = unsigned;
using GLboolean = unsigned char;
using GLchar = char;
using GLcharARB = char;
using GLdouble = double;
using GLenum = unsigned;
using GLfixed = int32_t;
using GLfloat = float;
using GLhandleARB = unsigned;
using GLint = int;
using GLint64 = int64_t;
using GLintptr = intptr_t;
using GLintptrARB = intptr_t;
using GLshort = short;
using GLsizei = int;
using GLsizeiptr = ptrdiff_t;
using GLsizeiptrARB = ptrdiff_t;
using GLubyte = unsigned char;
using GLuint = unsigned;
using GLuint64 = uint64_t;

// A display, context, surface, configuration or the like.
using Handle = void*;
using GLeglImageOES = Handle;
using GLsync = Handle;
using Xid = unsigned long;

template <class Signature>
using Function = Signature*;
using Proc = Function<void()>;
using Lookup = std::function<Proc(const char* name)>;

struct Size {
  GLsizei width = 0;
  GLsizei height = 0;
};

}  // namespace drawmeter::gl
