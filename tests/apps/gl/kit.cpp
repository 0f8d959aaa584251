#include "tests/apps/gl/kit.h"

#include <dlfcn.h>
#include <fcntl.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>
#include <vector>

namespace scenes {
namespace {

constexpr int surface_width = 64, surface_height = 48;

std::map<std::string, void (*)()>& all_scenes() {
  static std::map<std::string, void (*)()> scenes;
  return scenes;
}

std::vector<std::string> words;
Display* x_display = nullptr;
EGLDisplay egl_display = nullptr;
void* gbm_device = nullptr;

struct Numbers {
  uint64_t frame = 0, batch = 0, pass = 0;
  bool in_batch = false, in_pass = false, frame_has_work = false, swapped = false;
} numbers;

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "cannot %s\n", what);
  std::exit(1);
}

void on_message(GLenum, GLenum type, GLuint, GLenum, GLsizei, const char* text, const void*) {
  if (type == GL_DEBUG_TYPE_ERROR) std::printf("debug %s\n", text);
}

void note_event(const char* type, uint64_t count, int times) {
  numbers.batch += !numbers.in_batch;
  numbers.in_batch = numbers.frame_has_work = true;
  std::printf("executed %" PRIu64 " %" PRIu64 " %" PRIu64 " %d %" PRIu64 " %s\n", numbers.frame,
              numbers.batch, numbers.in_pass ? numbers.pass : 0, times, count, type);
}

void note_flush() {
  ledger::end_batch();
  if (!asked("glx") && !numbers.swapped && numbers.frame_has_work) ledger::end_frame();
}

GLXContext make_glx_context(void* share, Window& window) {
  if (!x_display) x_display = XOpenDisplay(nullptr);
  require(x_display, "open the display");
  int wanted[] = {GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None};
  XVisualInfo* visual = glXChooseVisual(x_display, 0, wanted);
  const Window root = DefaultRootWindow(x_display);
  XSetWindowAttributes attributes{};
  attributes.colormap = XCreateColormap(x_display, root, visual->visual, AllocNone);
  window = XCreateWindow(x_display, root, 0, 0, surface_width, surface_height, 0, visual->depth,
                         InputOutput, visual->visual, CWColormap | CWBorderPixel, &attributes);
  XMapWindow(x_display, window);
  return glXCreateContext(x_display, visual, static_cast<GLXContext>(share), True);
}

template <class Signature>
Signature* gbm_function(const char* name) {
  return reinterpret_cast<Signature*>(dlsym(dlopen("libgbm.so.1", RTLD_NOW), name));
}

void open_egl_display() {
  if (asked("gbm")) {
    gbm_device = gbm_function<void*(int)>("gbm_create_device")(open("/dev/dri/renderD128", O_RDWR));
  }
  const EGLenum platform = gbm_device ? EGL_PLATFORM_GBM_KHR : EGL_PLATFORM_SURFACELESS_MESA;
  require(asked("gbm") == (gbm_device != nullptr), "open the GBM device");
  egl_display = eglGetPlatformDisplayEXT(platform, gbm_device, nullptr);
  require(eglInitialize(egl_display, nullptr, nullptr), "initialize EGL");
}

EGLContext make_egl_context(void* share, EGLSurface& surface) {
  if (!egl_display) open_egl_display();
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
                           EGL_RED_SIZE,     8,
                           EGL_ALPHA_SIZE,   8,
                           EGL_DEPTH_SIZE,   24,
                           EGL_STENCIL_SIZE, 8,
                           EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  eglChooseConfig(egl_display, wanted, &config, 1, &count);
  const EGLint size[] = {EGL_WIDTH, surface_width, EGL_HEIGHT, surface_height, EGL_NONE};
  surface = eglCreatePbufferSurface(egl_display, config, size);
  eglBindAPI(asked("es") ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  const EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
  const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  const EGLint no_flush[] = {EGL_CONTEXT_RELEASE_BEHAVIOR_KHR, 0, EGL_NONE};
  const EGLint* plain = asked("no-flush") ? no_flush : nullptr;
  return eglCreateContext(egl_display, config, share,
                          asked("es") ? es : (asked("core") ? core : plain));
}

void prepare_context() {
  if (gbm_device) make_framebuffer(GL_RGBA8, surface_width, surface_height);
  glEnable(GL_DEBUG_OUTPUT);
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  glDebugMessageCallback(on_message, nullptr);
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  const float corners[] = {-1, -1, 3, -1, -1, 3, -1, -1, 3, -1, -1, 3, -1, -1, 3, -1, -1, 3};
  const GLushort indices[] = {0, 1, 2, 3, 4, 5};
  GLuint buffers[2];
  glGenBuffers(2, buffers);
  glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
  glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
}

}  // namespace

Scene::Scene(const char* name, void (*run)()) { all_scenes()[name] = run; }

bool asked(const std::string& word) { return std::ranges::count(words, word) > 0; }

std::string word_after(const std::string& word, const std::string& fallback) {
  const auto found = std::ranges::find(words, word);
  return words.end() - found > 1 ? found[1] : fallback;
}

Context::Context(const Context* share) {
  void* partner = share ? share->context_ : nullptr;
  context_ =
      asked("glx") ? make_glx_context(partner, window_) : make_egl_context(partner, surface_);
  require(context_, "make a context");
}

void Context::make_current() {
  if (window_) {
    require(glXMakeCurrent(x_display, window_, static_cast<GLXContext>(context_)), "make current");
  } else {
    require(eglMakeCurrent(egl_display, surface_, surface_, context_), "make current");
  }
  ledger::end_batch();
  if (!prepared_) prepare_context();
  prepared_ = true;
}

void Context::release() const {
  if (window_) {
    glXMakeCurrent(x_display, None, nullptr);
  } else {
    eglMakeCurrent(egl_display, nullptr, nullptr, nullptr);
  }
  ledger::end_batch();
}

void Context::swap() const {
  if (window_) {
    glXSwapBuffers(x_display, window_);
  } else if (asked("damage")) {
    const char* name =
        numbers.frame % 2 ? "eglSwapBuffersWithDamageKHR" : "eglSwapBuffersWithDamageEXT";
    const EGLint box[] = {0, 0, 8, 8};
    using Swap = EGLBoolean (*)(EGLDisplay, EGLSurface, const EGLint*, EGLint);
    std::printf("swapped %u\n",
                reinterpret_cast<Swap>(eglGetProcAddress(name))(egl_display, surface_, box, 1));
  } else {
    eglSwapBuffers(egl_display, surface_);
  }
  numbers.swapped = true;
  ledger::end_pass();
  ledger::end_frame();
}

void Context::destroy() const {
  if (window_) {
    glXDestroyContext(x_display, static_cast<GLXContext>(context_));
  } else {
    eglDestroyContext(egl_display, context_);
  }
}

void Context::close_display() {
  if (x_display) {
    XCloseDisplay(x_display);
  } else if (gbm_device) {
    gbm_function<void(void*)>("gbm_device_destroy")(gbm_device);
  } else {
    eglTerminate(egl_display);
  }
}

void ledger::event(const char* type, uint64_t count, int times) {
  numbers.pass += !numbers.in_pass;
  numbers.in_pass = true;
  note_event(type, count, times);
}

void ledger::event_outside_pass(const char* type, uint64_t count) {
  end_pass();
  note_event(type, count, 1);
}

void ledger::end_pass() { numbers.in_pass = false; }
void ledger::end_batch() { numbers.in_batch = false; }

void ledger::end_frame() {
  ++numbers.frame;
  numbers.in_batch = numbers.frame_has_work = false;
}

const char* const vertex_source =
    "#version 100\nattribute vec4 corner; void main() { gl_Position = corner; }";

std::string fragment_source(int iterations) {
  return "#version 100\nprecision highp float; void main() { vec2 v = gl_FragCoord.xy;"
         "for (int i = 0; i < " +
         std::to_string(iterations) +
         "; ++i) v = sin(v.yx * 1.7 + v); gl_FragColor = vec4(v, 0.5, 1.0); }";
}

GLuint compile(GLenum type, const std::string& source) {
  const GLuint shader = glCreateShader(type);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  return shader;
}

GLuint link(std::initializer_list<GLuint> shaders) {
  const GLuint program = glCreateProgram();
  for (const GLuint shader : shaders) {
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glBindAttribLocation(program, 0, "corner");
  glLinkProgram(program);
  return program;
}

GLuint make_program(int iterations) {
  return link({compile(GL_VERTEX_SHADER, vertex_source),
               compile(GL_FRAGMENT_SHADER, fragment_source(iterations))});
}

GLuint make_framebuffer(GLenum format, int width, int height, GLuint* texture) {
  GLuint image = 0;
  glGenTextures(1, &image);
  glBindTexture(GL_TEXTURE_2D, image);
  glTexStorage2D(GL_TEXTURE_2D, 2, format, width, height);
  if (texture) *texture = image;
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, image, 0);
  ledger::end_pass();
  return framebuffer;
}

void draw(int vertices) {
  glDrawArrays(GL_TRIANGLES, 0, vertices);
  ledger::event("DrawArrays", vertices);
}

void flush() {
  glFlush();
  note_flush();
}

void finish() {
  glFinish();
  note_flush();
}

void print_pixels() {
  char pixels[surface_width * surface_height * 4] = {};
  glReadPixels(0, 0, surface_width, surface_height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  ledger::end_batch();
  std::printf("hash %zx\n", std::hash<std::string_view>()({pixels, sizeof pixels}));
}

void print_errors() {
  while (const GLenum error = glGetError()) std::printf("error %#x\n", error);
}

}  // namespace scenes

int main(int count, char** arguments) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  scenes::words.assign(arguments + 1, arguments + count);
  scenes::require(count > 1 && scenes::all_scenes().contains(arguments[1]), "find that scene");
  scenes::all_scenes()[arguments[1]]();
}
