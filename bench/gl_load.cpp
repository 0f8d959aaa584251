// Many small draws a frame, in a GL context with no window.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <vector>

#include "bench/load.h"

namespace bench {
namespace {

constexpr const char* vertex_source = R"(#version 330
void main() { gl_Position = vec4(vec2(gl_VertexID % 3 == 1, gl_VertexID % 3 == 2) * 0.04, 0, 1); })";
constexpr const char* fragment_source = R"(#version 330
out vec4 color;
void main() { color = vec4(1); })";
constexpr const char* uniform_fragment_source = R"(#version 330
uniform Block { mat4 tint; };
out vec4 color;
void main() { color = tint * gl_FragCoord; })";

EGLDisplay make_context() {
  EGLDisplay display =
      eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) {
    throw std::runtime_error("no surfaceless EGL display");
  }
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
    throw std::runtime_error("no OpenGL 3.3 context");
  }
  return display;
}

void set_up_drawing(const char* fragment) {
  const GLuint program = glCreateProgram();
  for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, stage == GL_VERTEX_SHADER ? &vertex_source : &fragment, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  GLuint name = 0;
  glGenVertexArrays(1, &name);
  glBindVertexArray(name);
  glGenFramebuffers(1, &name);
  glBindFramebuffer(GL_FRAMEBUFFER, name);
  glGenRenderbuffers(1, &name);
  glBindRenderbuffer(GL_RENDERBUFFER, name);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 64, 64);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
  glViewport(0, 0, 64, 64);
}

constexpr GLsizeiptr upload_size = 64;

GLuint make_uniform_buffer(uint32_t uploads) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_UNIFORM_BUFFER, buffer);
  glBufferData(GL_UNIFORM_BUFFER, uploads * upload_size, nullptr, GL_DYNAMIC_DRAW);
  return buffer;
}

void run_gl(const Load& load) {
  EGLDisplay display = make_context();
  const std::string device = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  set_up_drawing(load.uploads > 0 ? uniform_fragment_source : fragment_source);
  const GLuint buffer = make_uniform_buffer(load.uploads);
  const auto upload = [](uint32_t index) {
    static constexpr char data[upload_size] = {};
    glBufferSubData(GL_UNIFORM_BUFFER, index * upload_size, upload_size, data);
  };
  std::vector<GLuint> queries(load.floor ? load.draws : 0);
  glGenQueries(static_cast<GLsizei>(queries.size()), queries.data());

  Stopwatch stopwatch;
  for (uint32_t frame = 0; frame < load.warm_up + load.frames; ++frame) {
    if (frame == load.warm_up) stopwatch = {};
    for (uint32_t i = 0; i < load.uploads && !load.in_turn; ++i) upload(i);
    for (uint32_t i = 0; i < load.draws; ++i) {
      if (i < load.uploads && load.in_turn) upload(i);
      if (i < load.uploads)
        glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, i * upload_size, upload_size);
      glDrawArrays(GL_TRIANGLES, static_cast<GLint>(i % 64 * 3), 3);
      if (load.floor) glQueryCounter(queries[i], GL_TIMESTAMP);
    }
    // Reading a thread's CPU time lets Linux end its time slice at once, and not at the next tick.
    // On a shared core, only the variants that read it would pay for the extra switches.
    read_clock(CLOCK_THREAD_CPUTIME_ID);
    glFinish();
    read_clock(CLOCK_THREAD_CPUTIME_ID);
    GLuint64 value = 0;
    for (const GLuint query : queries) glGetQueryObjectui64v(query, GL_QUERY_RESULT, &value);
  }
  stopwatch.end_of_frames();
  if (glGetError() != GL_NO_ERROR) throw std::runtime_error("a GL error");
  EGLContext context = eglGetCurrentContext();
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display, context);
  eglTerminate(display);
  stopwatch.print(device, 0, 0);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run_load(argc, argv, bench::run_gl); }
