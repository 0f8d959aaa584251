// Preloaded after the interposer, this gets the interposer's own GL calls and none of a scene's.
// It reports those that flush or wait, and stands in for drivers that we lack:
//
//   SPY_LATE=1       a result is available only at the third time of asking
//   SPY_DISJOINT=N   the Nth look at GL_GPU_DISJOINT_EXT finds it set
//   SPY_FAIL=N       the Nth call that makes, writes or reads a query or the clock does nothing
//   SPY_LOST=1       results are available but never written, as in a lost context
//   SPY_RENDERER=S   GL_RENDERER
//   SPY_NO_BITS=1    timer queries have 0 bits
//   SPY_NO_STAMPS=1  only GL_TIMESTAMP has 0 bits
//   SPY_SURFACES=1   no context can be current without a surface
//
// Under the simulated Adreno, the stamps are that GPU's, and 10 ms of its work follow each.
#include <GL/gl.h>
#include <GL/glext.h>
#include <dlfcn.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>

namespace {

using Proc = void (*)();
using Lookup = Proc (*)(const char*);

constexpr GLenum gpu_disjoint = 0x8fbb;

decltype(&glFinish) real_finish;
decltype(&glFlush) real_flush;
decltype(&glGetString) real_get_string;
PFNGLGETQUERYIVPROC real_get_query;
decltype(&glGetIntegerv) real_get_integer;
PFNGLGETQUERYOBJECTUIVPROC real_get_availability;
PFNGLGETQUERYOBJECTUI64VPROC real_get_result;
PFNGLQUERYCOUNTERPROC real_write_stamp;

std::map<GLuint, GLuint64>& adreno_stamps = *new std::map<GLuint, GLuint64>;

void write_stamp(GLuint query, GLenum target) {
  real_write_stamp(query, target);
  void* begin_batch = dlsym(RTLD_DEFAULT, "simulated_gpu_begin_batch");
  if (!begin_batch) return;
  // As freedreno scales them.
  adreno_stamps[query] = reinterpret_cast<uint64_t (*)()>(begin_batch)() * 52;
  reinterpret_cast<void (*)(uint64_t)>(dlsym(RTLD_DEFAULT, "simulated_gpu_end_batch"))(192'000);
}

void finish() {
  std::fputs("spy: waits in glFinish\n", stderr);
  real_finish();
}

void flush() {
  std::fputs("spy: flushes\n", stderr);
  real_flush();
}

void get_query(GLenum target, GLenum name, GLint* value) {
  real_get_query(target, name, value);
  if (std::getenv("SPY_NO_BITS") || (target == GL_TIMESTAMP && std::getenv("SPY_NO_STAMPS"))) {
    *value = 0;
  }
}

const GLubyte* get_string(GLenum name) {
  const char* renderer = name == GL_RENDERER ? std::getenv("SPY_RENDERER") : nullptr;
  return renderer ? reinterpret_cast<const GLubyte*>(renderer) : real_get_string(name);
}

void get_integer(GLenum name, GLint* value) {
  static long looks = 0;
  real_get_integer(name, value);
  const char* when = std::getenv("SPY_DISJOINT");
  if (name == gpu_disjoint && when) *value = ++looks == std::strtol(when, nullptr, 10);
}

void get_availability(GLuint query, GLenum name, GLuint* value) {
  static auto& times_asked = *new std::map<GLuint, int>;
  std::fputs("spy: asks, which flushes\n", stderr);
  real_get_availability(query, name, value);
  if (std::getenv("SPY_LATE") && ++times_asked[query] % 3 != 0) *value = 0;
}

void get_result(GLuint query, GLenum name, GLuint64* value) {
  GLuint available = 0;
  real_get_availability(query, GL_QUERY_RESULT_AVAILABLE, &available);
  std::fputs(available ? "spy: reads\n" : "spy: waits for a result\n", stderr);
  if (!std::getenv("SPY_LOST")) real_get_result(query, name, value);
  if (adreno_stamps.contains(query)) *value = adreno_stamps[query];
}

// As after GL_OUT_OF_MEMORY, which is all the failing that GL knows.
bool fails_now() {
  static long calls = 0;
  const char* when = std::getenv("SPY_FAIL");
  if (!when || ++calls != std::strtol(when, nullptr, 10)) return false;
  std::fputs("spy: fails\n", stderr);
  return true;
}

template <class... Arguments>
Proc failing(Proc found) {
  static void (*real)(Arguments...);
  real = reinterpret_cast<decltype(real)>(found);
  return reinterpret_cast<Proc>(+[](Arguments... arguments) {
    if (!fails_now()) real(arguments...);
  });
}

Proc failing(std::string_view name, Proc found) {
  if (name == "glGenQueries") return failing<GLsizei, GLuint*>(found);
  if (name == "glQueryCounter") return failing<GLuint, GLenum>(found);
  if (name == "glGetQueryObjectuiv") return failing<GLuint, GLenum, GLuint*>(found);
  if (name == "glGetQueryObjectui64v") return failing<GLuint, GLenum, GLuint64*>(found);
  return name == "glGetInteger64v" ? failing<GLenum, GLint64*>(found) : found;
}

template <class Function>
Proc wrap(Proc found, Function& real, Function wrapper) {
  real = reinterpret_cast<Function>(found);
  return reinterpret_cast<Proc>(wrapper);
}

template <class Function>
Function real(const char* library, const char* name) {
  return reinterpret_cast<Function>(dlsym(dlopen(library, RTLD_NOW), name));
}

int make_current(const char* library, const char* name, void* display, void* draw, void* read,
                 void* context) {
  if (context && !draw && std::getenv("SPY_SURFACES")) return 0;
  return real<int (*)(void*, void*, void*, void*)>(library, name)(display, draw, read, context);
}

Proc look_up(const char* library, const char* lookup, std::string_view name) {
  const Proc found = real<Lookup>(library, lookup)(name.data());
  if (std::getenv("SPY_FAIL")) return failing(name, found);
  if (name == "glFlush") return wrap(found, real_flush, flush);
  if (name.starts_with("glGetQueryiv")) return wrap(found, real_get_query, get_query);
  if (name == "glFinish") return wrap(found, real_finish, finish);
  if (name.starts_with("glQueryCounter")) return wrap(found, real_write_stamp, write_stamp);
  if (name == "glGetString") return wrap(found, real_get_string, get_string);
  if (name == "glGetIntegerv") return wrap(found, real_get_integer, get_integer);
  if (name.starts_with("glGetQueryObjectuiv")) {
    return wrap(found, real_get_availability, get_availability);
  }
  return name.starts_with("glGetQueryObjectui64v") ? wrap(found, real_get_result, get_result)
                                                   : found;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {
void spy_marker() {}
Proc eglGetProcAddress(const char* name) { return look_up("libEGL.so.1", __func__, name); }
Proc glXGetProcAddressARB(const char* name) { return look_up("libGLX.so.0", __func__, name); }
int eglMakeCurrent(void* display, void* draw, void* read, void* context) {
  return make_current("libEGL.so.1", __func__, display, draw, read, context);
}
int glXMakeContextCurrent(void* display, void* draw, void* read, void* context) {
  return make_current("libGLX.so.0", __func__, display, draw, read, context);
}
}
#pragma GCC visibility pop
