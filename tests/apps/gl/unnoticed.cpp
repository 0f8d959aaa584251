// Scenes that look for traces of an interposer. They must print the same with and without one.
#include <cstdio>

#include "tests/apps/gl/kit.h"

namespace scenes {
namespace {

GLuint result_of(GLuint query) {
  GLuint result = 0;
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
  return result;
}

void errors() {
  Context context;
  context.make_current();
  glUseProgram(make_program());
  glEnable(0x1234);
  draw();
  context.swap();
  print_errors();
  glDrawArrays(GL_TRIANGLES, 0, -1);
  glMultiDrawArrays(GL_TRIANGLES, nullptr, nullptr, -1);
  ledger::event("DrawArrays", 0, 2);
  glUseProgram(999);
  glShaderSource(999, 1, reinterpret_cast<const char* const*>(8), nullptr);
  draw();
  finish();
  print_errors();
  // An EGL error has to outlast GL calls.
  eglBindAPI(0);
  draw();
  finish();
  std::printf("egl %#x\n", eglGetError());
}
const Scene errors_scene("errors", errors);

void use_chosen_names() {
  for (GLuint name = 1; name <= 200; ++name) {
    std::printf("%u: %d", name, glIsQuery(name));
    glBeginQuery(GL_SAMPLES_PASSED, name);
    GLint current = 0;
    glGetQueryiv(GL_SAMPLES_PASSED, GL_CURRENT_QUERY, &current);
    glScissor(0, 0, static_cast<GLsizei>(name % 50), 1);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEndQuery(GL_SAMPLES_PASSED);
    std::printf(" %d %d\n", current, glIsQuery(name));
  }
  ledger::event("DrawArrays", 3, 200);
  for (GLuint name = 1; name <= 200; ++name) {
    std::printf("%u\n", result_of(name));
    glDeleteQueries(1, &name);
  }
}

void queries() {
  Context context;
  context.make_current();
  glUseProgram(make_program());
  glEnable(GL_SCISSOR_TEST);
  draw();
  for (GLuint name = 1; name <= 100; ++name) glDeleteQueries(1, &name);
  use_chosen_names();

  GLuint timer = 0;
  glGenQueries(1, &timer);
  glBeginQuery(GL_TIME_ELAPSED, timer);
  draw();
  draw();
  glEndQuery(GL_TIME_ELAPSED);
  result_of(timer);

  GLuint buffer = 0;
  GLuint words[4] = {7, 7, 7, 7};
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_QUERY_BUFFER, buffer);
  glBufferData(GL_QUERY_BUFFER, sizeof words, words, GL_STATIC_READ);
  draw();
  finish();
  GLint bound = 0;
  glGetIntegerv(GL_QUERY_BUFFER_BINDING, &bound);
  glGetBufferSubData(GL_QUERY_BUFFER, 0, sizeof words, words);
  std::printf("buffer %d %u %u\n", bound == static_cast<GLint>(buffer), words[0], words[3]);
  print_errors();
}
const Scene queries_scene("queries", queries);

// Times the second of three frames itself: directly, or in a list that it `calls` or `executes`.
void own_timer() {
  Context context;
  context.make_current();
  glUseProgram(make_program());
  draw();
  GLint current = 0;
  glGetQueryiv(GL_TIME_ELAPSED, GL_CURRENT_QUERY, &current);
  std::printf("current %d\n", current);
  finish();
  const bool in_list = asked("calls") || asked("executes");
  if (in_list) glNewList(1, asked("calls") ? GL_COMPILE : GL_COMPILE_AND_EXECUTE);
  glBeginQuery(GL_TIME_ELAPSED, 1000);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glEndQuery(GL_TIME_ELAPSED);
  if (in_list) glEndList();
  if (asked("calls")) glCallList(1);
  std::printf("timed %d\n", result_of(1000) > 0);
  finish();
  draw();
  print_errors();
}
const Scene own_timer_scene("own-timer", own_timer);

void disjoint() {
  Context context;
  context.make_current();
  glUseProgram(make_program());
  for (int frame = 0; frame < 4; ++frame) {
    draw();
    finish();
    GLint interrupted = 0;
    glGetIntegerv(GL_GPU_DISJOINT_EXT, &interrupted);
    std::printf("disjoint %d\n", interrupted);
  }
}
const Scene disjoint_scene("disjoint", disjoint);

}  // namespace
}  // namespace scenes
