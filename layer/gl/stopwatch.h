// Stamps for a context that has GL_EXT_timer_query alone, and so can only time spans.
#pragma once

#include <atomic>

#include "layer/gl/display_lists.h"
#include "layer/gl/query_names.h"

namespace drawmeter::gl {

// One GL_TIME_ELAPSED query is always running. A stamp ends it and begins the next, and the sum of
// the laps so far is the clock. Such queries do not nest, so the program's first ends ours for
// good.
class Stopwatch {
 public:
  // `claimed` is one for all the contexts that share display lists, which may hold queries.
  Stopwatch(const Functions& gl, QueryNames& names, const DisplayLists& lists,
            std::atomic<bool>& claimed)
      : gl_(gl), names_(names), lists_(lists), claimed_(claimed) {}

  // Begins `next`, and returns the query that it has ended, or 0.
  GLuint lap(GLuint next);
  // Moves the clock on by a lap's result, and returns its reading.
  uint64_t advance(uint64_t lap_ns) { return now_ns_ += lap_ns; }
  // Returns whether it was running. The next lap starts it again.
  bool stop();

  // The program is about to do what a running query forbids.
  void claim_for_program() {
    claimed_ = true;
    stop();
  }
  bool is_claimed() const { return claimed_.load(std::memory_order_relaxed); }
  // Before a display list is called, which another context may have compiled.
  void yield_to_program() {
    if (is_claimed()) stop();
  }

 private:
  void start(GLuint query);

  const Functions& gl_;
  QueryNames& names_;
  const DisplayLists& lists_;
  std::atomic<bool>& claimed_;
  GLuint running_ = 0;
  GLuint spare_ = 0;
  uint64_t now_ns_ = 0;
};

}  // namespace drawmeter::gl
