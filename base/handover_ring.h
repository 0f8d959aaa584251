// A ring of fixed size through which one thread hands elements to one other, with no lock.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>

namespace drawmeter {

template <class Element, size_t Capacity>
class HandoverRing {
 public:
  static_assert((Capacity & (Capacity - 1)) == 0);

  size_t size() const {
    return pushed_.load(std::memory_order_acquire) - popped_.load(std::memory_order_acquire);
  }
  bool is_half_full() const { return size() >= Capacity / 2; }

  // For the giving thread. Returns false if the ring is full.
  bool push(const Element& element) {
    if (size() == Capacity) return false;
    const size_t pushed = pushed_.load(std::memory_order_relaxed);
    slots_[pushed % Capacity] = element;
    pushed_.store(pushed + 1, std::memory_order_release);
    return true;
  }
  // The element that was pushed `age` before the last one.
  Element& recent(size_t age) {
    return slots_[(pushed_.load(std::memory_order_relaxed) - 1 - age) % Capacity];
  }

  // For the taking thread, if the ring has so many.
  Element& oldest(size_t later = 0) {
    return slots_[(popped_.load(std::memory_order_relaxed) + later) % Capacity];
  }
  void pop() {
    popped_.store(popped_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }

 private:
  std::atomic<size_t> pushed_{0};
  std::atomic<size_t> popped_{0};
  std::array<Element, Capacity> slots_;
};

}  // namespace drawmeter
