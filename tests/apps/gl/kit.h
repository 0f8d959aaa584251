// What the GL scenes share. They call GL through libepoxy, which finds it with dlopen and dlsym.
//
//   gl_scene SCENE [es] [core] [glx] [gbm] [damage] [no-flush] [OTHER WORDS]
//
// A scene prints what it ran, as tests/support/statement.h describes, and every error and debug
// message that it meets.
#pragma once

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <epoxy/glx.h>

#include <string>

namespace scenes {

struct Scene {
  Scene(const char* name, void (*run)());
};

// Whether the command line has this word.
bool asked(const std::string& word);
std::string word_after(const std::string& word, const std::string& fallback);

// A context with a 64x48 surface: a window with `glx`, else an EGL pbuffer. With `gbm` it has a
// framebuffer in its place. With `no-flush`, releasing it does not flush.
class Context {
 public:
  explicit Context(const Context* share = nullptr);
  void make_current();
  void release() const;
  void swap() const;
  void destroy() const;
  static void close_display();

 private:
  void* context_ = nullptr;
  EGLSurface surface_ = nullptr;
  Window window_ = 0;
  bool prepared_ = false;
};

// The scene's own account of what it does.
namespace ledger {
void event(const char* type, uint64_t count = 0, int times = 1);
void event_outside_pass(const char* type, uint64_t count = 0);
void end_pass();
void end_batch();
void end_frame();
}  // namespace ledger

// Covers the surface with a triangle for every three vertices.
extern const char* const vertex_source;
std::string fragment_source(int iterations);
GLuint compile(GLenum type, const std::string& source);
GLuint link(std::initializer_list<GLuint> shaders);
GLuint make_program(int iterations = 1);
// Leaves it bound.
GLuint make_framebuffer(GLenum format, int width, int height, GLuint* texture = nullptr);

void draw(int vertices = 3);
// In a program that has no window and has not swapped, these end a frame too.
void flush();
void finish();
void print_pixels();
void print_errors();

}  // namespace scenes
