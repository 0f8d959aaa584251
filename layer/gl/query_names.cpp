#include "layer/gl/query_names.h"

namespace drawmeter::gl {

GLuint QueryNames::make() {
  // Asking for names makes a threaded driver catch up, so it is done seldom.
  constexpr GLsizei at_once = 64;
  while (spare_.empty()) {
    GLuint names[at_once] = {};
    gl_.GenQueries(at_once, names);
    if (names[0] == 0) return 0;
    for (const GLuint name : names) {
      if (in_display_lists_.contains(name)) continue;
      ours_.insert(name);
      spare_.push_back(name);
    }
  }
  const GLuint name = spare_.back();
  spare_.pop_back();
  return name;
}

GLuint QueryNames::existing(GLuint name) const {
  if (!ours_.contains(name)) return name;
  const auto moved = moved_.find(name);
  return moved == moved_.end() ? 0 : moved->second;
}

GLuint QueryNames::new_or_existing(GLuint name, bool in_display_list) {
  if (!ours_.contains(name)) {
    if (in_display_list) in_display_lists_.insert(name);
  } else if (program_may_choose_ && !moved_.contains(name)) {
    moved_[name] = make();
  }
  return existing(name);
}

const GLuint* QueryNames::to_delete(std::span<const GLuint> names) {
  deleted_.clear();
  for (const GLuint name : names) {
    const GLuint actual = existing(name);
    const bool was_moved = moved_.erase(name) > 0;
    // The driver may give out a deleted name, so one that the program has chosen too stays ours.
    if (was_moved && moved_.contains(actual)) {
      deleted_.push_back(0);
    } else {
      deleted_.push_back(actual);
      if (was_moved) ours_.erase(actual);
    }
  }
  return deleted_.data();
}

GLint QueryNames::as_chosen(GLint name) const {
  for (const auto& [chosen, actual] : moved_) {
    if (actual == static_cast<GLuint>(name)) return static_cast<GLint>(chosen);
  }
  return ours_.contains(name) ? 0 : name;
}

}  // namespace drawmeter::gl
