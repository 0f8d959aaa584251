// The equations of Intel's metric files, which are in reverse Polish notation.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "perf/intel/slots.h"
#include "perf/value.h"

namespace drawmeter::perf::intel {

class Equation {
 public:
  // What `$Name` stands for.
  using Lookup = std::function<Result<Equation>(std::string_view name)>;

  // The names are resolved here, once: a compiled equation reads nothing but raw values.
  static Result<Equation> compile(std::string_view text, const Lookup& lookup);
  // With no value, one that is well formed but cannot be computed on this GPU.
  static Equation constant(std::optional<uint64_t> value);
  // Converts the result to a counter's data type.
  void convert(bool floating);

  bool is_known() const;
  SlotSet slots() const;
  // Whether it divides by something counted, so that its values do not add up.
  bool is_quotient() const { return quotient_; }

  // Makes it read each slot from `raws[place_of(slot)]`, rather than from `raws[slot]`.
  void relocate(const std::function<size_t(uint8_t slot)>& place_of);

  // No value if a raw value that it reads is none, or if the result does not fit its type.
  Value evaluate(std::span<const Value> raws) const;

  enum class Operation : uint8_t;

 private:
  struct Step {
    Operation operation;
    uint64_t operand = 0;
  };
  class Compiler;

  std::vector<Step> steps_;
  size_t depth_ = 1;  // Of the stack.
  bool quotient_ = false;
};

}  // namespace drawmeter::perf::intel
