// The debug labels that are open at a point of a queue's work.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace drawmeter {

// Labels put on the queue itself are outermost. Those of command buffers follow, and may stay open
// from one buffer to the next. An end with no label open is ignored.
class Labels {
 public:
  enum class Owner { queue, commands };

  static constexpr size_t deepest = 64;

  void push(Owner owner, std::string_view text);
  void pop(Owner owner);

  size_t depth() const { return open_.size(); }
  const std::string& operator[](size_t level) const { return open_[level]; }

 private:
  std::vector<std::string> open_;
  size_t of_queue_ = 0;
  size_t too_deep_[2] = {};  // By owner: open, but not kept.
};

}  // namespace drawmeter
