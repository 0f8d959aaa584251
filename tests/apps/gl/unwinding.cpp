// GL's half of tests/apps/orders/unwinding.h. An invalid call is `draw`, `clear` or `bind`; valid
// calls are draws, with a `flush` or a `swap` after each.
#include "tests/apps/orders/unwinding.h"

#include "tests/apps/gl/kit.h"

namespace scenes::unwinding {
namespace {

// The draws are kept from the ledger, which would print them.
class Drawer {
 public:
  void enter() {
    context_.make_current();
    glUseProgram(make_program());
    glViewport(0, 0, 1, 1);
  }

  void invalid_call() {
    glDebugMessageCallback(
        [](GLenum, GLenum type, GLuint, GLenum, GLsizei, const char*, const void*) {
          if (type == GL_DEBUG_TYPE_ERROR) leave_the_call();
        },
        nullptr);
    glDrawArrays(GL_TRIANGLES, 0, interrupted);
    if (asked("draw")) glDrawArrays(GL_TRIANGLES, 0, -1);
    if (asked("clear")) glClear(~0U);
    if (asked("bind")) glUseProgram(12345);
  }

  void valid_calls() const {
    glDrawArrays(GL_TRIANGLES, 0, interrupted);
    if (flushes_) glFlush();
    if (swaps_) context_.swap();
  }

  void wait() {}

  void frame(int vertices) const {
    for (int i = 0; i < draws; ++i) glDrawArrays(GL_TRIANGLES, 0, vertices);
    context_.swap();
  }

 private:
  const bool flushes_ = asked("flush"), swaps_ = asked("swap");
  Context context_;
};

struct MainDrawer : Drawer {
  MainDrawer() { enter(); }
};

struct SecondDrawer : Drawer {
  explicit SecondDrawer(const MainDrawer&) {}
};

const Scene unwinding_scene("unwinding", [] { run<MainDrawer, SecondDrawer>(asked); });

}  // namespace
}  // namespace scenes::unwinding
