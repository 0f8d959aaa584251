// The two states of a compatibility context in which no stamp may be written: between glBegin and
// glEnd, where it is an error, and between glNewList and glEndList, where it would join the list.
#pragma once

#include <atomic>
#include <optional>
#include <unordered_map>

#include "base/os/thread.h"
#include "layer/gl/types.h"

namespace drawmeter::gl {

// The arguments of glCallLists.
struct ListOffsets {
  GLsizei count;
  GLenum type;
  const void* data;
};

class DisplayLists {
 public:
  // What calling a list does to the caller, for all the contexts that share it.
  struct Shared {
    std::atomic<bool> some_use_programs{false};
    std::atomic<bool> some_are_unbalanced{false};
    os::Mutex mutex;
    // The lists that have a glBegin without its glEnd (true), or the reverse (false).
    std::unordered_map<GLuint, bool> unbalanced;
  };

  explicit DisplayLists(Shared& shared) : shared_(shared) {}

  bool in_primitive() const { return in_primitive_; }
  bool compiling() const { return list_ != 0; }
  bool executing() const { return !compiling() || also_executing_; }
  bool allows_stamp() const { return !in_primitive_ && !compiling(); }
  bool may_have_changed_program() const { return shared_.some_use_programs; }
  bool needs_base() const { return shared_.some_are_unbalanced && !in_primitive_; }

  void begin_list(GLuint list, bool also_executing);
  void end_list();
  void call(GLuint list);
  void call(const ListOffsets& offsets);
  void set_base(GLuint base) { base_ = base; }
  void set_in_primitive(bool inside);
  void note_program_use();

 private:
  Shared& shared_;
  bool in_primitive_ = false;
  GLuint list_ = 0;
  GLuint base_ = 0;
  bool also_executing_ = false;
  std::optional<bool> list_leaves_primitive_open_;
};

}  // namespace drawmeter::gl
