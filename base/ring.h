// A first-in, first-out ring buffer whose memory follows what is in it.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace drawmeter {

template <class Element>
class Ring {
 public:
  bool empty() const { return size_ == 0; }
  size_t size() const { return size_; }
  size_t capacity() const { return slots_.size(); }

  Element& front() { return slots_[head_]; }
  const Element& front() const { return slots_[head_]; }
  Element& operator[](size_t index) { return slots_[(head_ + index) & (slots_.size() - 1)]; }

  void push(Element element) {
    if (size_ == slots_.size()) resize(slots_.empty() ? smallest : 2 * size_);
    (*this)[size_++] = std::move(element);
  }

  Element pop() {
    if (slots_.size() > shrinks_above && size_ < slots_.size() / 8) resize(slots_.size() / 2);
    Element element = std::move(front());
    head_ = (head_ + 1) & (slots_.size() - 1);
    --size_;
    return element;
  }

 private:
  static constexpr size_t smallest = 16, shrinks_above = 1024;

  void resize(size_t slots) {
    std::vector<Element> resized(slots);
    for (size_t i = 0; i < size_; ++i) resized[i] = std::move((*this)[i]);
    slots_ = std::move(resized);
    head_ = 0;
  }

  std::vector<Element> slots_;  // A power of two.
  size_t head_ = 0;
  size_t size_ = 0;
};

}  // namespace drawmeter
