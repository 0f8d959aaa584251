// For the few objects without which we could not even pass the program's calls on.
#pragma once

#include <atomic>
#include <cstddef>
#include <new>

namespace drawmeter {

// A base class. If the heap is exhausted, one `Object` can still be made, in static storage.
template <class Object>
struct Indispensable {
  static void* operator new(size_t size) {
    try {
      return ::operator new(size);
    } catch (const std::bad_alloc&) {
      if (spare_is_taken.exchange(true)) throw;
      return spare();
    }
  }

  static void operator delete(void* memory) {
    if (memory != spare()) return ::operator delete(memory);
    spare_is_taken = false;
  }

 private:
  static void* spare() {
    alignas(Object) static std::byte storage[sizeof(Object)];
    return storage;
  }

  static inline std::atomic<bool> spare_is_taken{false};
};

}  // namespace drawmeter
