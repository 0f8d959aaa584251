// Scenes for each kind of event, pass, batch and frame.
#include <unistd.h>

#include <array>
#include <cstdio>

#include "tests/apps/gl/kit.h"

namespace scenes {
namespace {

// Five frames, each of two passes; the second has two programs and spans a flush.
void basic() {
  Context context;
  context.make_current();
  const GLuint programs[] = {make_program(1), make_program(2)};
  const GLuint framebuffer = make_framebuffer(GL_RGBA8, 32, 16);
  context.swap();
  for (int frame = 1; frame <= 5; ++frame) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glUseProgram(programs[0]);
    draw(3);
    draw(6);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    ledger::end_pass();
    draw(9);
    glUseProgram(programs[1]);
    draw(3);
    flush();
    draw(6);
    if (frame == 5) print_pixels();
    context.swap();
  }
  print_errors();
}
const Scene basic_scene("basic", basic);

// Large enough that a sampled count can be judged in percent.
void large_draws() {
  Context context;
  context.make_current();
  glUseProgram(make_program(1));
  for (int frame = 0; frame < 3; ++frame) {
    for (const int vertices : {900, 300, 1500, 600, 1200}) draw(vertices);
    context.swap();
  }
}
const Scene large_draws_scene("large_draws", large_draws);

void draw_in_every_way() {
  glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 4);
  ledger::event("DrawArrays", 12);
  glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, nullptr);
  glDrawRangeElementsEXT(GL_TRIANGLES, 0, 5, 6, GL_UNSIGNED_SHORT, nullptr);
  glDrawElementsInstancedBaseVertex(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, nullptr, 2, 0);
  ledger::event("DrawElements", 6, 3);
  const GLint firsts[] = {0, 3};
  const GLsizei counts[] = {3, 6};
  glMultiDrawArrays(GL_TRIANGLES, firsts, counts, 2);
  ledger::event("DrawArrays", 9);

  const GLuint commands[] = {3, 1, 0, 0, 3, 1, 0, 0};
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferData(buffer, sizeof commands, commands, GL_STATIC_DRAW);
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer);
  glDrawArraysIndirect(GL_TRIANGLES, nullptr);
  ledger::event("DrawIndirect", 1);
  glMultiDrawArraysIndirect(GL_TRIANGLES, nullptr, 2, 0);
  ledger::event("DrawIndirect", 2);
}

void dispatch() {
  glUseProgram(link({compile(GL_COMPUTE_SHADER,
                             "#version 430\nlayout(local_size_x = 4, local_size_y = 2) in;"
                             "void main() {}")}));
  glDispatchCompute(3, 5, 1);
  ledger::event_outside_pass("compute", 120);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void transfer() {
  GLuint texture = 0;
  const GLuint framebuffer = make_framebuffer(GL_RGBA8, 64, 48, &texture);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 64, 48);
  ledger::event_outside_pass("copy");
  glGenerateMipmap(GL_TEXTURE_2D);
  ledger::event_outside_pass("mipmap");
  glClearTexImage(texture, 1, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  ledger::event_outside_pass("clear");
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferData(buffer, 64, nullptr, GL_STREAM_READ);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
  glReadPixels(0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  ledger::event_outside_pass("copy");
  glBlitNamedFramebuffer(0, framebuffer, 0, 0, 8, 8, 0, 0, 16, 16, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  ledger::event("blit");
  ledger::end_pass();
  glBlitNamedFramebuffer(framebuffer, 0, 0, 0, 64, 48, 0, 0, 32, 48, GL_COLOR_BUFFER_BIT,
                         GL_LINEAR);
  ledger::event("blit");
}

void events() {
  Context context;
  context.make_current();
  glClear(GL_COLOR_BUFFER_BIT);
  ledger::event("clear");
  glUseProgram(make_program());
  draw_in_every_way();
  dispatch();
  transfer();
  print_pixels();
  print_errors();
}
const Scene events_scene("events", events);

void vertices() {
  glVertex2f(-1, -1);
  glVertex2f(1, -1);
  glVertex2f(0, 1);
}

void triangle() {
  glBegin(GL_TRIANGLES);
  vertices();
  glEnd();
}

void compile_list(GLuint list, GLenum mode, void (*content)()) {
  glNewList(list, mode);
  content();
  glEndList();
}

// With list 4 opening a primitive and list 5 closing it, from a base that only the right width,
// sign and byte order lead back from.
template <class Offset>
void call_4_and_5(GLenum type, GLuint base, Offset to_4, Offset to_5) {
  glListBase(base);
  glCallLists(1, type, &to_4);
  glCallList(3);
  glEnd();
  ledger::event("CallList", 1);
  glBegin(GL_TRIANGLES);
  const Offset no_list_then_5[] = {Offset{}, to_5};
  glCallLists(2, type, no_list_then_5);
  ledger::event("BeginEnd");
}

void open_and_close_by_offsets() {
  call_4_and_5<GLbyte>(GL_BYTE, 100, -96, -95);
  call_4_and_5<GLubyte>(GL_UNSIGNED_BYTE, -200, 204, 205);
  call_4_and_5<GLshort>(GL_SHORT, 1000, -996, -995);
  call_4_and_5<GLushort>(GL_UNSIGNED_SHORT, -40000, 40004, 40005);
  call_4_and_5<GLint>(GL_INT, 100000, -99996, -99995);
  call_4_and_5<GLuint>(GL_UNSIGNED_INT, 0, 4, 5);
  call_4_and_5<GLfloat>(GL_FLOAT, 100, -96, -95);
  call_4_and_5<std::array<GLubyte, 2>>(GL_2_BYTES, -0x100, {1, 4}, {1, 5});
  call_4_and_5<std::array<GLubyte, 3>>(GL_3_BYTES, -0x10200, {1, 2, 4}, {1, 2, 5});
  call_4_and_5<std::array<GLubyte, 4>>(GL_4_BYTES, -0x1020300, {1, 2, 3, 4}, {1, 2, 3, 5});
}

void lists() {
  Context context;
  context.make_current();
  triangle();
  ledger::event("BeginEnd");
  compile_list(1, GL_COMPILE, triangle);
  compile_list(2, GL_COMPILE_AND_EXECUTE, [] {
    triangle();
    glFlush();
    glCallList(1);
  });
  glCallList(2);
  ledger::event("CallList", 1, 2);
  const GLubyte both[] = {1, 2};
  glCallLists(2, GL_UNSIGNED_BYTE, both);
  ledger::event("CallList", 2);

  compile_list(3, GL_COMPILE, vertices);
  glBegin(GL_TRIANGLES);
  glCallList(3);
  glEnd();
  ledger::event("BeginEnd");

  // One list opens the primitive, and another closes it.
  compile_list(4, GL_COMPILE, [] { glBegin(GL_TRIANGLES); });
  compile_list(5, GL_COMPILE, [] { glEnd(); });
  for (const GLuint list : {4, 3, 5}) glCallList(list);
  ledger::event("CallList", 1);
  open_and_close_by_offsets();
  glRectf(0, 0, 1, 1);
  ledger::event("BeginEnd");
  print_pixels();
  print_errors();
}
const Scene lists_scene("lists", lists);

// No window and no swap: one pass, and a frame at each flush, finish or fence that has work.
void windowless() {
  Context context;
  context.make_current();
  glUseProgram(make_program());
  draw();
  flush();
  flush();
  draw(6);
  finish();
  draw(9);
  glDeleteSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
  ledger::end_frame();
  draw();
  print_errors();
}
const Scene windowless_scene("windowless", windowless);

void never_flushes() {
  Context context;
  context.make_current();
  glUseProgram(make_program());
  for (int i = 0; i < 40000; ++i) {
    // Without the pauses, all of it could fit in one frame of `boundary=1ms`.
    if (i % 8000 == 0) usleep(3000);
    glDrawArrays(GL_TRIANGLES, 0, 0);
  }
}
const Scene never_flushes_scene("never-flushes", never_flushes);

// Eight draws a frame, of which the fourth has a heavy fragment shader. With `passes`, each has a
// framebuffer of its own.
void heavy() {
  Context context;
  context.make_current();
  const GLuint light = make_program(1);
  const GLuint slow = make_program(600);
  GLuint framebuffers[8];
  for (GLuint& framebuffer : framebuffers) framebuffer = make_framebuffer(GL_RGBA8, 256, 256);
  glViewport(0, 0, 256, 256);
  for (int frame = 0; frame < 6; ++frame) {
    for (int i = 0; i < 8; ++i) {
      if (asked("passes")) glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i]);
      glUseProgram(i == 3 ? slow : light);
      draw();
    }
    finish();
  }
}
const Scene heavy_scene("heavy", heavy);

// The second window is swapped in every other turn.
void two_windows() {
  Context windows[2];
  for (int turn = 0; turn < 4; ++turn) {
    for (int i = 0; i <= turn % 2; ++i) {
      windows[i].make_current();
      glClear(GL_COLOR_BUFFER_BIT);
      ledger::event("clear");
      windows[i].swap();
    }
  }
}
const Scene two_windows_scene("two-windows", two_windows);

// Runs a frame for each line of its input.
void stepped() {
  Context context;
  context.make_current();
  glUseProgram(make_program());
  std::puts("waiting");
  while (std::getchar() != EOF) {
    draw();
    draw(6);
    context.swap();
  }
}
const Scene stepped_scene("stepped", stepped);

}  // namespace
}  // namespace scenes
