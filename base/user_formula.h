// A formula of the user's, which makes a column from a row's counters, time and counts.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/expression.h"

namespace drawmeter {

struct UserFormula {
  // The expression's operands. The counters follow, in their order.
  enum Operand : size_t { time_us, count, event_count, first_counter };

  static constexpr std::string_view heading_prefix = "user:";

  // From NAME=EXPRESSION.
  static Result<UserFormula> parse(std::string_view definition);
  // Adds those of a list with semicolons between. One of the same name is replaced.
  static Result<void> add_to(std::vector<UserFormula>& formulas, std::string_view definitions);

  std::string heading() const { return std::string(heading_prefix) + name; }
  bool operator==(const UserFormula& other) const {
    return name == other.name && text == other.text;
  }

  std::string name;
  std::string text;
  Expression expression;
  std::vector<std::string> counters;  // As SOURCE:NAME, each once.
  bool uses_counts = false;           // `count` or `event_count`.
};

// The value of the option `counters`, with the counters that the formulas need at its end.
std::string with_operands(std::string counters, std::span<const UserFormula> formulas);

}  // namespace drawmeter
