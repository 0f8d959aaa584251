#include "measure/model/labels.h"

#include "measure/format/csv.h"

namespace drawmeter {

void Labels::push(Owner owner, std::string_view text) {
  size_t& too_deep = too_deep_[static_cast<size_t>(owner)];
  if (too_deep > 0 || open_.size() >= deepest) {
    ++too_deep;
    return;
  }
  const size_t level = owner == Owner::queue ? of_queue_ : open_.size();
  open_.emplace(open_.begin() + static_cast<std::ptrdiff_t>(level), text.substr(0, longest_text));
  if (owner == Owner::queue) ++of_queue_;
}

void Labels::pop(Owner owner) {
  size_t& too_deep = too_deep_[static_cast<size_t>(owner)];
  if (too_deep > 0) {
    --too_deep;
  } else if (owner == Owner::queue && of_queue_ > 0) {
    open_.erase(open_.begin() + static_cast<std::ptrdiff_t>(--of_queue_));
  } else if (owner == Owner::commands && open_.size() > of_queue_) {
    open_.pop_back();
  }
}

}  // namespace drawmeter
