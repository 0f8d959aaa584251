// Arithmetic in the usual notation: numbers, names, + - * /, a leading minus and parentheses.
//
// A name is a word, or two with a colon between. The second may be any text in single quotes.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace drawmeter {

class Expression {
 public:
  static constexpr size_t max_length = 1000, max_nesting = 32;

  using Operation = double (*)(double, double);
  // Called as in `name(a, b)`.
  struct Function {
    std::string_view name;
    Operation apply;
  };
  struct Language {
    // What a name stands for. It comes without its quotes.
    std::function<Result<Expression>(std::string_view name)> lookup;
    std::span<const Function> functions;
    Operation divide = [](double a, double b) { return a / b; };
  };

  // An error's reason begins with the place, as in "at character 7 ('*')".
  static Result<Expression> parse(std::string_view text, const Language& language);
  static Expression number(double value) { return Expression({.number = value}); }
  static Expression operand(size_t index) { return Expression({.operand = index}); }

  // `read(index)` gives an operand. NaN if one is NaN, or if any step has no finite result.
  template <class Read>
  double evaluate(const Read& read) const {
    double stack[max_depth];
    size_t size = 0;
    for (const Step& step : steps_) {
      if (step.apply) size -= 2;
      const double value = step.apply                   ? step.apply(stack[size], stack[size + 1])
                           : step.operand == no_operand ? step.number
                                                        : read(step.operand);
      if (!std::isfinite(value)) return std::nan("");
      stack[size++] = value;
    }
    return stack[0] + 0.0;  // Not -0.
  }

 private:
  class Parser;

  // Each level of nesting holds at most three values back.
  static constexpr size_t max_depth = 4 * max_nesting, no_operand = SIZE_MAX;

  struct Step {
    Operation apply = nullptr;
    size_t operand = no_operand;
    double number = 0;
  };

  Expression() = default;
  explicit Expression(const Step& step) : steps_{step} {}

  std::vector<Step> steps_;  // In postfix order.
};

}  // namespace drawmeter
