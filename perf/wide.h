// Unsigned integers of 128 bits, for a product that is divided next.
#pragma once

#include <cstdint>

namespace drawmeter::perf {

// What we use of `unsigned __int128`, which 32-bit targets lack.
class TwoWords {
 public:
  TwoWords() = default;
  constexpr TwoWords(uint64_t low) : high_(0), low_(low) {}

  constexpr explicit operator uint64_t() const { return low_; }
  constexpr explicit operator double() const { return double(high_) * 0x1p64 + double(low_); }
  constexpr bool operator>(uint64_t other) const { return high_ != 0 || low_ > other; }

  constexpr TwoWords operator+(uint64_t other) const {
    return {high_ + (low_ + other < other), low_ + other};
  }

  constexpr TwoWords operator*(uint64_t factor) const {
    const uint64_t a = low_ >> 32, b = uint32_t(low_), c = factor >> 32, d = uint32_t(factor);
    const uint64_t middle = a * d + (b * d >> 32);
    const uint64_t carry = (middle >> 32) + ((uint32_t(middle) + b * c) >> 32);
    return {high_ * factor + a * c + carry, low_ * factor};
  }

  constexpr TwoWords operator/(uint64_t divisor) const {
    if (high_ == 0) return low_ / divisor;
    // Long division: bits leave `low` for `rest` at one end, and the quotient's enter at the other.
    uint64_t rest = high_ % divisor, low = low_;
    for (int bit = 0; bit < 64; ++bit) {
      const bool overflows = rest >> 63;
      rest = rest << 1 | low >> 63;
      const bool fits = overflows || rest >= divisor;
      if (fits) rest -= divisor;
      low = low << 1 | uint64_t{fits};
    }
    return {high_ / divisor, low};
  }

 private:
  constexpr TwoWords(uint64_t high, uint64_t low) : high_(high), low_(low) {}

  uint64_t high_, low_;
};

#ifdef __SIZEOF_INT128__
__extension__ using Wide = unsigned __int128;
#else
using Wide = TwoWords;
#endif

}  // namespace drawmeter::perf
