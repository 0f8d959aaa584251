// What we remember about the program's objects of one type, for look-ups off the per-draw path.
#pragma once

#include <memory>
#include <unordered_map>

#include "base/handle_map.h"
#include "base/os/thread.h"

namespace drawmeter::vulkan {

// An entry is erased before the driver destroys its object, since the handle may be reused at once.
template <class Value>
class Objects {
 public:
  template <class Handle>
  std::shared_ptr<Value> find(Handle handle) const {
    const std::lock_guard lock(mutex_);
    const auto found = values_.find(key_of(handle));
    return found == values_.end() ? nullptr : found->second;
  }

  template <class Handle>
  void set(Handle handle, std::shared_ptr<Value> value) {
    const std::lock_guard lock(mutex_);
    values_[key_of(handle)].swap(value);
  }

  // Returns the value, so that it is destroyed outside the lock.
  template <class Handle>
  std::shared_ptr<Value> erase(Handle handle) {
    const std::lock_guard lock(mutex_);
    auto node = values_.extract(key_of(handle));
    return node ? std::move(node.mapped()) : nullptr;
  }

 private:
  mutable os::Mutex mutex_;
  std::unordered_map<uint64_t, std::shared_ptr<Value>> values_;
};

}  // namespace drawmeter::vulkan
