// A first-in, first-out ring buffer that owns its elements, and whose memory follows their number.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

namespace drawmeter {

// A thread may be killed at any instruction, so each change takes effect by one last store.
template <class Element>
class Ring {
 public:
  ~Ring() {
    for (size_t i = 0; i < size(); ++i) delete (*this)[i];
  }

  bool empty() const { return head_ == tail_; }
  size_t size() const { return tail_ - head_; }
  size_t capacity() const { return slots_->size(); }

  const Element* front() const { return slot(*slots_, head_); }
  Element* operator[](size_t index) { return slot(*slots_, head_ + index); }

  void push(std::unique_ptr<Element> element) {
    if (size() == capacity()) resize(2 * capacity());
    slot(*slots_, tail_) = element.release();
    std::atomic_signal_fence(std::memory_order_release);
    ++tail_;
  }

  std::unique_ptr<Element> pop() {
    if (capacity() > shrinks_above && size() < capacity() / 8) resize(capacity() / 2);
    return std::unique_ptr<Element>(slot(*slots_, head_++));
  }

 private:
  using Slots = std::vector<Element*>;  // A power of two.
  static constexpr size_t smallest = 16, shrinks_above = 1024;

  static Element*& slot(Slots& slots, size_t position) {
    return slots[position & (slots.size() - 1)];
  }

  void resize(size_t count) {
    auto resized = std::make_unique<Slots>(count);
    for (size_t i = head_; i != tail_; ++i) slot(*resized, i) = slot(*slots_, i);
    std::atomic_signal_fence(std::memory_order_release);
    slots_.swap(resized);
    std::atomic_signal_fence(std::memory_order_release);
  }

  std::unique_ptr<Slots> slots_ = std::make_unique<Slots>(smallest);
  // How many were ever popped and pushed. They may wrap.
  size_t head_ = 0;
  size_t tail_ = 0;
};

}  // namespace drawmeter
