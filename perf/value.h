// What a counter reads: an exact integer, a floating number, or nothing.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace drawmeter::perf {

class Value {
 public:
  constexpr Value() = default;
  static constexpr Value integer(uint64_t number) { return {Kind::integer, number}; }
  // Infinity and NaN are no value.
  static Value floating(double number) {
    return std::isfinite(number) ? Value(Kind::floating, std::bit_cast<uint64_t>(number)) : Value();
  }

  // The shortest decimal that stands for the float: 0.1, where a cast gives 0.10000000149011612.
  static Value single(float number);

  explicit operator bool() const { return kind_ != Kind::none; }
  bool is_integer() const { return kind_ == Kind::integer; }
  // Only for an integer.
  uint64_t as_integer() const { return bits_; }
  // No value reads as NaN, so a formula that uses one gives no value in turn.
  double as_double() const {
    if (kind_ == Kind::none) return std::nan("");
    return is_integer() ? static_cast<double>(bits_) : std::bit_cast<double>(bits_);
  }

  // Writes at most `longest_text` characters, which read back as the same value, and returns their
  // end. No value writes nothing.
  char* write(char* text) const;
  static constexpr size_t longest_text = 24;

  bool operator==(const Value&) const = default;

 private:
  enum class Kind : uint8_t { none, integer, floating };

  constexpr Value(Kind kind, uint64_t bits) : bits_(bits), kind_(kind) {}

  uint64_t bits_ = 0;
  Kind kind_ = Kind::none;
};

}  // namespace drawmeter::perf
