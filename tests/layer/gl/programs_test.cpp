// GL programs that others wrote, with apitrace as the judge of what they draw.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/layer/gl/run.h"
#include "tests/support/requirements.h"
#include "tests/support/sanitizers.h"

namespace drawmeter::test::gl {
namespace {

using namespace testing;

Words traced(const std::string& api, Words command) {
  command.insert(command.begin(),
                 {require_program("apitrace", "apitrace"), "trace", "-a", api, "-o", "gl.trace"});
  return command;
}

size_t draws_in_trace(const std::string& path, size_t frames) {
  size_t draws = 0;
  for (const std::string& line : split(output_of({{"apitrace", "dump", path}}), '\n')) {
    if (contains(line, "SwapBuffers(") && --frames == 0) break;
    draws += contains(line, " glDrawArrays(") || contains(line, " glDrawElements(") ||
             contains(line, " glCallList(");
  }
  return draws;
}

size_t draw_rows(const Capture& capture) {
  return capture.rows_of_type("DrawArrays").size() + capture.rows_of_type("DrawElements").size() +
         capture.rows_of_type("CallList").size();
}

void expect_glmark2_counted(const std::string& program, const std::string& api) {
  const Words command = {require_program(program, program + "-x11"), "-s", "160x120", "-b",
                         "shadow:nframes=10"};
  const Capture capture = measure("draw", command, {.display = true}).capture;
  EXPECT_THAT(capture.frames(), SizeIs(10));
  if (is_sanitized()) return;
  const VulkanRun trace = run(std::nullopt, traced(api, command), {.display = true});
  EXPECT_EQ(draw_rows(capture), draws_in_trace(trace.path("gl.trace"), SIZE_MAX));
}

// These run until they are killed, so apitrace sits below us in the same run.
void expect_gears_counted(const std::string& program, const std::string& wrapper) {
  if (is_sanitized()) skip("apitrace cannot share a process with a sanitizer's runtime");
  const std::string library = APITRACE_WRAPPERS "/" + wrapper;
  require_file(library, "apitrace");
  const Words command = {require_program(program, "mesa-utils")};
  const std::string options = "count=10,file=capture.csv";
  Launch launch = launch_for(
      options, command,
      {.environment = {{"TRACE_FILE", "gl.trace"}}, .below = {library}, .display = true});
  launch.status = 128 + SIGTERM;
  for (int tries = 0; tries < 5; ++tries) {
    VulkanProgram gears(options, command, launch);
    const std::string path = gears.path("capture.csv");
    gears.process().wait_until("ten frames", [&] {
      return exists(path) && lines_with(read_file(path), ",clear,").size() == 10;
    });
    gears.process().signal(SIGTERM);
    const VulkanRun ended = gears.finish();
    // Now and then the signal lands inside apitrace's writer, which then writes nothing.
    if (contains(ended.err, "apitrace: ignoring recurrent flush")) continue;
    EXPECT_EQ(draw_rows(read_capture(path)), draws_in_trace(ended.path("gl.trace"), 10));
    return;
  }
  FAIL() << "apitrace lost its trace in every run";
}

TEST(GlPrograms, Glmark2) { expect_glmark2_counted("glmark2", "gl"); }
TEST(GlPrograms, Glmark2Es2) { expect_glmark2_counted("glmark2-es2", "egl"); }
TEST(GlPrograms, Glxgears) { expect_gears_counted("glxgears", "glxtrace.so"); }
TEST(GlPrograms, Es2gears) { expect_gears_counted("es2gears_x11", "egltrace.so"); }

TEST(GlPrograms, Sdl2) {
  for (const char* egl : {"0", "1"}) {
    const Conditions conditions{
        .environment = {{"SDL_VIDEO_X11_FORCE_EGL", egl}, {"SDL_VIDEODRIVER", "x11"}},
        .display = true};
    const Capture capture = measure("draw", {SDL_SCENE}, conditions).capture;
    EXPECT_EQ(draw_rows(capture), 30);
    EXPECT_THAT(capture.frames(), SizeIs(10));
  }
}

}  // namespace
}  // namespace drawmeter::test::gl
