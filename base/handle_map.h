// A map from API handles to our objects, which hooks read without a lock.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "base/os/process.h"
#include "base/os/thread.h"

namespace drawmeter {

// Handles are pointers or 64-bit numbers, depending on their type and the platform.
template <class Handle>
uint64_t key_of(Handle handle) {
  if constexpr (std::is_pointer_v<Handle>) {
    return reinterpret_cast<uintptr_t>(handle);
  } else {
    return handle;
  }
}

// One for all maps. It is held across fork(), so that the child finds them whole.
inline os::Mutex& handle_map_mutex() {
  static os::Mutex mutex;
  [[maybe_unused]] static const bool arranged =
      (os::on_fork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { new (&mutex) os::Mutex; }),
       true);
  return mutex;
}

// Open addressing under a sequence lock: a reader that a writer crossed looks again under the
// mutex. The map does not own the values. Key 0 is never present.
template <class Value>
class HandleMap {
 public:
  constexpr HandleMap() = default;

  [[gnu::always_inline]] Value* find(uint64_t key) const {
    const uint32_t version = version_.load(std::memory_order_acquire);
    // In this order: the mask is never newer than the slots, and so never too large for them.
    const size_t mask = mask_.load(std::memory_order_acquire);
    Value* value = Table{slots_.load(std::memory_order_acquire), mask}.value_of(key);
    if (version % 2 == 0 && version_.load(std::memory_order_acquire) == version) [[likely]] {
      return value;
    }
    return find_locked(key);
  }

  void set(uint64_t key, Value* value) {
    if (key == 0) return;
    const std::lock_guard lock(handle_map_mutex());
    const Writing writing(version_);
    if (2 * (size_ + 1) > mask_) grow();
    Slot& slot = slots_[current().position(key)];
    size_ += slot.key == 0;
    slot.assign(key, value);
  }

  // Returns the value that the key had.
  Value* erase(uint64_t key) {
    const std::lock_guard lock(handle_map_mutex());
    const Table table = current();
    size_t hole = table.position(key);
    if (table.slots[hole].key == 0) return nullptr;
    Value* value = table.slots[hole].value;
    const Writing writing(version_);
    // Later entries of the same run move up, so that no tombstone is left.
    for (size_t i = (hole + 1) & table.mask; table.slots[i].key != 0; i = (i + 1) & table.mask) {
      const Slot& slot = table.slots[i];
      if (((i - table.home(slot.key)) & table.mask) < ((i - hole) & table.mask)) continue;
      table.slots[hole].assign(slot.key, slot.value);
      hole = i;
    }
    table.slots[hole].assign(0, nullptr);
    --size_;
    return value;
  }

 private:
  static constexpr size_t first_size = 16;

  struct Slot {
    std::atomic<uint64_t> key;
    std::atomic<Value*> value;

    void assign(uint64_t new_key, Value* new_value) {
      value.store(new_value, std::memory_order_release);
      key.store(new_key, std::memory_order_release);
    }
  };

  struct Table {
    size_t home(uint64_t key) const { return (key * 0x9e3779b97f4a7c15 >> 32) & mask; }

    // Where the key is, or the empty slot where it would go.
    size_t position(uint64_t key) const {
      size_t i = home(key);
      // Only a reader that a writer has crossed can see every slot taken.
      for (size_t left = mask; left > 0; --left, i = (i + 1) & mask) {
        const uint64_t found = slots[i].key.load(std::memory_order_acquire);
        if (found == key || found == 0) break;
      }
      return i;
    }

    Value* value_of(uint64_t key) const {
      return slots[position(key)].value.load(std::memory_order_acquire);
    }

    Slot* slots;
    size_t mask;
  };

  struct Writing {
    // It is odd already if the last writer was killed.
    explicit Writing(std::atomic<uint32_t>& counter) : version(counter) { version |= 1; }
    ~Writing() { ++version; }
    std::atomic<uint32_t>& version;
  };

  Table current() const { return {slots_, mask_}; }

  [[gnu::noinline]] Value* find_locked(uint64_t key) const {
    const std::lock_guard lock(handle_map_mutex());
    return current().value_of(key);
  }

  // Outgrown tables stay, since a reader may be in one; together they are smaller than the last.
  void grow() {
    const Table old = current();
    const size_t size = 2 * (old.mask + 1);
    const Table table{tables_.emplace_back(std::make_unique<Slot[]>(size)).get(), size - 1};
    for (const Slot& slot : std::span(old.slots, old.mask + 1)) {
      if (slot.key != 0) table.slots[table.position(slot.key)].assign(slot.key, slot.value);
    }
    slots_ = table.slots;
    mask_ = table.mask;
  }

  std::atomic<uint32_t> version_{0};
  std::atomic<size_t> mask_{first_size - 1};
  std::atomic<Slot*> slots_{first_table_};
  Slot first_table_[first_size]{};
  std::vector<std::unique_ptr<Slot[]>> tables_;
  size_t size_ = 0;
};

// For a map in static storage, which must outlast the program's own static destructors.
template <class Value>
union LastingHandleMap {
  constexpr LastingHandleMap() : map() {}
  ~LastingHandleMap() {}

  HandleMap<Value> map;
};

}  // namespace drawmeter
