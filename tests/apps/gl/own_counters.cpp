// Scenes that read counters for themselves, or compete for them.
#include <unistd.h>

#include <cstdio>
#include <thread>
#include <vector>

#include "tests/apps/gl/kit.h"

namespace scenes {
namespace {

void print_query(const char* name, GLuint query) {
  GLuint result = 0;
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
  std::printf("%s %u\n", name, result);
}

void own_statistics() {
  Context context;
  context.make_current();
  glUseProgram(make_program());
  GLuint queries[2] = {};
  glGenQueries(2, queries);
  draw(3);
  GLint current = -1;
  glGetQueryiv(GL_VERTICES_SUBMITTED, GL_CURRENT_QUERY, &current);
  glBeginQuery(GL_VERTICES_SUBMITTED, queries[0]);
  draw(6);
  draw(9);
  glEndQuery(GL_VERTICES_SUBMITTED);
  draw(12);

  glNewList(1, GL_COMPILE);
  glBeginQuery(GL_VERTICES_SUBMITTED, queries[1]);
  glEndList();
  glCallList(1);
  ledger::event("CallList", 1);
  draw(18);
  glEndQuery(GL_VERTICES_SUBMITTED);
  finish();
  std::printf("current %d\n", current);
  print_query("vertices", queries[0]);
  print_query("listed", queries[1]);
  print_errors();
}
const Scene own_statistics_scene("own_statistics", own_statistics);

// A metric set other than the basic one, which cannot count while that does.
void own_profiling() {
  Context context;
  context.make_current();
  glUseProgram(make_program());
  draw(3);
  finish();
  draw(6);
  char set[] = "Metric set TestOa";
  GLuint kind = 0, query = 0, written = 0;
  glGetPerfQueryIdByNameINTEL(set, &kind);
  glCreatePerfQueryINTEL(kind, &query);
  glBeginPerfQueryINTEL(query);
  draw(9);
  glEndPerfQueryINTEL(query);
  finish();
  std::vector<char> result(4096);
  glGetPerfQueryDataINTEL(query, GL_PERFQUERY_WAIT_INTEL, 4096, result.data(), &written);
  std::printf("written %u\n", written);
  print_errors();
}
const Scene own_profiling_scene("own_profiling", own_profiling);

// Beside a context that is made first and never draws, two draw in turn, or one on each thread.
void three_contexts() {
  Context idle, contexts[2];
  idle.make_current();
  const auto draw_frame = [](Context& context) {
    context.make_current();
    glUseProgram(make_program());
    draw(3);
    draw(6);
    context.swap();
    print_errors();
  };
  if (!asked("threads")) {
    for (int frame = 0; frame < 6; ++frame) draw_frame(contexts[frame % 2]);
    return;
  }
  for (int frame = 0; frame < 3; ++frame) draw_frame(contexts[0]);
  std::thread([&] {
    draw_frame(contexts[1]);
    contexts[1].release();
  }).join();
  draw_frame(contexts[0]);
  draw_frame(contexts[1]);
}
const Scene three_contexts_scene("three_contexts", three_contexts);

// Draws two frames, and then waits for the end of its input. So does a child, with `fork`.
void lingering() {
  Context context;
  context.make_current();
  glUseProgram(make_program());
  for (int frame = 0; frame < 2; ++frame) {
    draw();
    context.swap();
  }
  if (asked("fork")) {
    std::fflush(stdout);
    if (fork() == 0) _exit(std::getchar() == EOF ? 0 : 1);
    context.release();
    context.destroy();
  }
  std::puts("waiting");
  std::fflush(stdout);
  std::getchar();
}
const Scene lingering_scene("lingering", lingering);

}  // namespace
}  // namespace scenes
