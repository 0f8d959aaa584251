// GL's half of tests/apps/orders/orders.h.
#include "tests/apps/orders/orders.h"

#include "tests/apps/gl/kit.h"

namespace scenes {
namespace {

class Painter {
 public:
  Painter() {
    context_.make_current();
    // The driver has limits of its own on labels, and would complain of each.
    glDisable(GL_DEBUG_OUTPUT);
    const GLuint program = make_program();
    glObjectLabel(GL_PROGRAM, program, -1, path_like_name);
    glUseProgram(program);
    glViewport(0, 0, 1, 1);
  }

  ~Painter() {
    context_.release();
    context_.destroy();
  }

  // The draws are kept from the ledger, which would print them.
  void draw(size_t labels, const char* text) {
    for (size_t i = 0; i < labels; ++i) glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, text);
    for (int i = 0; i < draws_per_frame; ++i) glDrawArrays(GL_TRIANGLES, 0, 3);
  }

  void end_frame() const { context_.swap(); }
  void release() const { context_.release(); }
  void acquire() { context_.make_current(); }

 private:
  Context context_;
};

const Scene orders_scene("orders", [] { Orders<Painter>().run_all(); });

}  // namespace
}  // namespace scenes
