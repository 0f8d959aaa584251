#include "layer/gl/stopwatch.h"

#include <utility>

namespace drawmeter::gl {

GLuint Stopwatch::lap(GLuint next) {
  if (is_claimed()) return 0;
  if (running_ == 0) start(spare_ != 0 ? spare_ : names_.make());
  if (!stop()) return 0;
  start(next);
  return std::exchange(spare_, 0);
}

void Stopwatch::start(GLuint query) {
  running_ = query;
  if (query != 0) gl_.BeginQuery(GL_TIME_ELAPSED, query);
}

bool Stopwatch::stop() {
  if (running_ == 0 || !lists_.allows_stamp()) return false;
  gl_.EndQuery(GL_TIME_ELAPSED);
  spare_ = std::exchange(running_, 0);
  return true;
}

}  // namespace drawmeter::gl
