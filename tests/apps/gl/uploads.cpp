// A tight loop of small uploads, with a delay inside one of them and another between two.
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <vector>

#include "tests/apps/gl/kit.h"

namespace scenes {
namespace {

// The driver's copy from this page takes 100 ms.
class SlowPage {
 public:
  static const void* arm() {
    page = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    std::signal(SIGSEGV, [](int) {
      usleep(100'000);
      mprotect(page, 1, PROT_READ);
      std::signal(SIGSEGV, SIG_DFL);
    });
    return page;
  }

 private:
  static inline void* page = nullptr;
};

// Each of 12 frames has 2,000 uploads of 64 bytes. One of frame 4 stalls, and so does the last of
// frame 6. In frame 9 the program sleeps for 400 ms between two.
void upload_in_a_loop() {
  constexpr size_t uploads = 2000, size = 64;
  Context context;
  context.make_current();
  glUseProgram(make_program());
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
  glBufferData(GL_COPY_WRITE_BUFFER, uploads * size, nullptr, GL_DYNAMIC_DRAW);
  std::vector<unsigned char> sent(uploads * size), kept(sent.size());
  for (size_t frame = 0; frame < 12; ++frame) {
    for (size_t i = 0; i < sent.size(); ++i) sent[i] = static_cast<unsigned char>(i / 7 + frame);
    for (size_t i = 0; i < uploads; ++i) {
      const bool stalls = (frame == 4 && i == 1000) || (frame == 6 && i == uploads - 1);
      if (frame == 9 && i == 1000) usleep(400'000);
      glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(i * size), size,
                      stalls ? SlowPage::arm() : &sent[i * size]);
    }
    draw();
    finish();
  }
  glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, uploads * size, kept.data());
  printf("the buffer %s\n", kept == sent ? "is whole" : "differs");
  print_errors();
}
const Scene upload_loop_scene("upload-loop", upload_in_a_loop);

}  // namespace
}  // namespace scenes
