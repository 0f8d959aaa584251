// Scenes in which the CPU pauses in the middle of a batch.
#include <unistd.h>

#include "tests/apps/gl/kit.h"

namespace scenes {
namespace {

// Three frames, of which the last sleeps for 400 ms before its last draw. What comes before that:
//
//   map     a write to the buffer that the first draw reads, which makes a GPU's driver flush
//   upload  a change to the texture that the first draw wrote, which makes llvmpipe draw it
//   pass    a draw to another framebuffer
//   many    2,000 draws, which fill the driver's buffer
//
// With `heavy` the first draw is costly on llvmpipe, and with `large` on the simulated GPU.
void pause_in_batch() {
  Context context;
  context.make_current();
  const GLuint light = make_program(1);
  const GLuint first = make_program(asked("heavy") ? 600 : 1);
  GLuint texture = 0;
  const GLuint framebuffer = make_framebuffer(GL_RGBA8, 256, 256, &texture);
  glViewport(0, 0, 256, 256);
  for (int frame = 0; frame < 3; ++frame) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glUseProgram(first);
    draw(asked("large") ? 30000 : 3);
    glUseProgram(light);
    if (asked("map")) {
      glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);
      glUnmapBuffer(GL_ARRAY_BUFFER);
    }
    if (asked("upload")) {
      const GLuint texel = 0;
      glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
    }
    if (asked("pass")) {
      glBindFramebuffer(GL_FRAMEBUFFER, 0);
      ledger::end_pass();
      draw();
    }
    for (int i = 0; asked("many") && i < 2000; ++i) draw();
    if (frame == 2) usleep(400'000);
    draw(6);
    finish();
    if (asked("pass")) ledger::end_pass();
  }
  print_pixels();
  print_errors();
}
const Scene pause_scene("pause", pause_in_batch);

}  // namespace
}  // namespace scenes
