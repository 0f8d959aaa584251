#include "layer/gl/display_lists.h"

namespace drawmeter::gl {

void DisplayLists::begin_list(GLuint list, bool also_executing) {
  list_ = list;
  also_executing_ = also_executing;
  list_leaves_primitive_open_.reset();
}

void DisplayLists::end_list() {
  const std::lock_guard lock(shared_.mutex);
  if (list_leaves_primitive_open_) {
    shared_.unbalanced[list_] = *list_leaves_primitive_open_;
    shared_.some_are_unbalanced = true;
  } else {
    shared_.unbalanced.erase(list_);
  }
  list_ = 0;
}

void DisplayLists::call(GLuint list) {
  if (!shared_.some_are_unbalanced) return;
  const std::lock_guard lock(shared_.mutex);
  const auto found = shared_.unbalanced.find(list);
  if (found != shared_.unbalanced.end()) set_in_primitive(found->second);
}

void DisplayLists::set_in_primitive(bool inside) {
  if (executing()) in_primitive_ = inside;
  if (!compiling()) return;
  std::optional<bool>& effect = list_leaves_primitive_open_;
  effect = effect == !inside ? std::nullopt : std::optional(inside);
}

void DisplayLists::note_program_use() {
  if (compiling()) shared_.some_use_programs = true;
}

}  // namespace drawmeter::gl
