// Hands out ranges of a few large driver objects, and takes them back for reuse.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "base/os/thread.h"

namespace drawmeter::vulkan {

// Taking a range back calls no driver and allocates nothing, so any thread may do it at any time.
template <class Slab>
class Slabs {
 public:
  struct Range {
    const Slab* slab = nullptr;
    uint32_t first = 0;
    uint32_t size = 0;
  };

  class Lease {
   public:
    Lease() = default;
    Lease(Slabs& owner, Range range) : owner_(&owner), range_(range) {}
    Lease(Lease&& other) noexcept { *this = std::move(other); }
    Lease& operator=(Lease&& other) noexcept {
      std::swap(owner_, other.owner_);
      std::swap(range_, other.range_);
      return *this;
    }
    ~Lease() {
      if (owner_) owner_->give_back(range_);
    }

    explicit operator bool() const { return owner_ != nullptr; }
    const Range* operator->() const { return &range_; }

   private:
    Slabs* owner_ = nullptr;
    Range range_;
  };

  // `make` returns a slab of the given size, or null if the driver refuses.
  Slabs(uint32_t slab_size, std::function<std::unique_ptr<Slab>(uint32_t)> make)
      : slab_size_(slab_size), make_(std::move(make)) {}

  // A range of at least `size`, or an empty lease.
  Lease take(uint64_t wanted) {
    if (wanted > uint64_t{1} << 30) return {};
    const uint32_t size = std::bit_ceil(static_cast<uint32_t>(wanted));
    const std::lock_guard lock(mutex_);
    SizeClass& ranges = classes_[std::countr_zero(size)];
    if (!ranges.free.empty()) {
      const Range range = ranges.free.back();
      ranges.free.pop_back();
      return {*this, range};
    }
    ranges.free.reserve(std::bit_ceil(ranges.made + 1));
    if (rest_.size < size) {
      const uint32_t whole = std::max(size, slab_size_);
      std::unique_ptr<Slab> slab = make_(whole);
      if (!slab) return {};
      rest_ = {slabs_.emplace_back(std::move(slab)).get(), 0, whole};
    }
    const Range range{rest_.slab, rest_.first, size};
    rest_.first += size;
    rest_.size -= size;
    ++ranges.made;
    return {*this, range};
  }

 private:
  struct SizeClass {
    std::vector<Range> free;
    size_t made = 0;
  };

  void give_back(const Range& range) {
    const std::lock_guard lock(mutex_);
    classes_[std::countr_zero(range.size)].free.push_back(range);
  }

  const uint32_t slab_size_;
  const std::function<std::unique_ptr<Slab>(uint32_t)> make_;
  os::Mutex mutex_;
  std::vector<std::unique_ptr<Slab>> slabs_;
  Range rest_;  // Of the newest slab.
  std::array<SizeClass, 32> classes_;
};

}  // namespace drawmeter::vulkan
