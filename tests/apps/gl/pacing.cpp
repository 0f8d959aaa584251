// GL's half of tests/apps/orders/pacing.h. The word `glx` gives it a window.
#include "tests/apps/orders/pacing.h"

#include <utility>
#include <vector>

#include "tests/apps/gl/kit.h"

namespace scenes {
namespace {

class PacedGl {
 public:
  static constexpr bool blocks_in_acquire = false;

  PacedGl() {
    context_.make_current();
    if (asked("no-vsync")) ask_for_no_vsync();
    program_ = make_weighted_program(0);
    make_texture();
  }

  ~PacedGl() {
    context_.release();
    context_.destroy();
  }

  void begin_frame() {}

  void draw(pacing::Weight weight) {
    constexpr GLint rounds[] = {0, 1000, 15'000};
    glUseProgram(program_);
    glUniform1i(glGetUniformLocation(program_, "rounds"), rounds[static_cast<size_t>(weight)]);
    scenes::draw();
    for (const GLuint program : std::exchange(to_use_, {})) {
      glUseProgram(program);
      scenes::draw();
    }
    // With no window, a fence before the first swap would end a frame.
    if (!std::exchange(has_drawn_, true)) return;
    glDeleteSync(previous_);
    previous_ = std::exchange(latest_, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    ledger::end_batch();
  }

  void finish() { wait(latest_); }
  void wait_for_previous() { wait(previous_); }
  void end_frame() { context_.swap(); }

  void make_unused_shaders(uint32_t count) {
    while (unused_.size() < count) compile();
  }
  void use_them_next() { to_use_ = unused_; }
  void compile() { unused_.push_back(make_weighted_program(unused_.size() + 1)); }

  void allocate() {
    const GLuint texture = make_texture();
    glDeleteTextures(1, &texture);
  }

  void upload() {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, pixels_.data());
  }
  void read_back() { glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels_.data()); }

  // GL has no fence that is never signalled, but EGL has.
  void wait_in_vain(std::chrono::nanoseconds time) {
    EGLDisplay display = eglGetCurrentDisplay();
    if (!display) throw std::invalid_argument("the cause `wait` needs EGL");
    EGLSyncKHR never = eglCreateSyncKHR(display, EGL_SYNC_REUSABLE_KHR, nullptr);
    eglClientWaitSyncKHR(display, never, 0, time.count());
  }

 private:
  static constexpr GLsizei side = 1024;

  // On llvmpipe Mesa takes this call, but does not offer its extension.
  static void ask_for_no_vsync() {
    const auto* name = reinterpret_cast<const GLubyte*>("glXSwapIntervalEXT");
    const auto set = reinterpret_cast<PFNGLXSWAPINTERVALEXTPROC>(glXGetProcAddressARB(name));
    set(glXGetCurrentDisplay(), glXGetCurrentDrawable(), 0);
  }

  static GLuint make_weighted_program(size_t number) {
    const std::string source =
        "#version 130\nuniform int rounds; void main() { vec2 v = gl_FragCoord.xy + " +
        std::to_string(number) +
        ".0; for (int i = 0; i < rounds; ++i) v = sin(v.yx * 1.7 + v);"
        "gl_FragColor = vec4(v, 0.5, 1.0); }";
    const char* vertex = "#version 130\nin vec4 corner; void main() { gl_Position = corner; }";
    return link(
        {scenes::compile(GL_VERTEX_SHADER, vertex), scenes::compile(GL_FRAGMENT_SHADER, source)});
  }

  static GLuint make_texture() {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, side, side);
    return texture;
  }

  static void wait(GLsync fence) {
    if (fence) glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
  }

  Context context_;
  GLuint program_ = 0;
  bool has_drawn_ = false;
  GLsync latest_ = nullptr, previous_ = nullptr;
  std::vector<GLuint> unused_, to_use_;
  std::vector<uint32_t> pixels_ = std::vector<uint32_t>(side * side);
};

const Scene late_scene("late", [] { pacing::late<PacedGl>(word_after("--cause", "none")); });
const Scene limited_scene("limited", [] { pacing::limited<PacedGl>(word_after("--by", "cpu")); });

}  // namespace
}  // namespace scenes
