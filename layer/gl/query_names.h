// Our queries and the program's have their names from one space. This keeps them apart.
#pragma once

#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "generated/gl_api.h"

namespace drawmeter::gl {

// In a compatibility context the program may use any name without asking for it. If it hits one of
// ours, its query lives under another. Otherwise a name of ours turns into 0, which GL treats as it
// treats a name that is not in use.
class QueryNames {
 public:
  QueryNames(const Functions& gl, bool program_may_choose)
      : gl_(gl), program_may_choose_(program_may_choose) {}

  // A name that the program cannot reach, for as long as the context lives. 0 if there is none.
  GLuint make();

  // These give the driver's name for one of the program's.
  GLuint existing(GLuint name) const;
  GLuint new_or_existing(GLuint name, bool in_display_list);
  const GLuint* to_delete(std::span<const GLuint> names);
  // The other way round.
  GLint as_chosen(GLint name) const;

 private:
  const Functions& gl_;
  const bool program_may_choose_;
  std::vector<GLuint> spare_;
  std::unordered_set<GLuint> ours_;
  std::unordered_map<GLuint, GLuint> moved_;
  // The driver does not know that these are taken until the list is called.
  std::unordered_set<GLuint> in_display_lists_;
  std::vector<GLuint> deleted_;
};

}  // namespace drawmeter::gl
