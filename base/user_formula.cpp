#include "base/user_formula.h"

#include <algorithm>

#include "base/text.h"

namespace drawmeter {
namespace {

constexpr size_t max_formula_name = 60;

bool is_formula_name(std::string_view name) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789_-. %/";
  return !name.empty() && name.size() <= max_formula_name &&
         lower_case(name).find_first_not_of(allowed) == std::string::npos;
}

}  // namespace

Result<UserFormula> UserFormula::parse(std::string_view definition) {
  const size_t equals = definition.find('=');
  const std::string name(trim(definition.substr(0, equals)));
  if (equals == std::string_view::npos || !is_formula_name(name)) {
    return Error{
        "bad formula '" + excerpt(definition) + "'",
        "write NAME=EXPRESSION, as in us_per_draw=time_us/event_count, with a NAME of at most " +
            std::to_string(max_formula_name) + " letters, digits, spaces and _-.%/"};
  }
  const std::string text(trim(definition.substr(equals + 1)));
  std::vector<std::string> counters;
  bool uses_counts = false;
  const auto lookup = [&](std::string_view operand) -> Result<Expression> {
    const std::string lower = lower_case(operand);
    if (lower == "time_us") return Expression::operand(time_us);
    if (lower == "count" || lower == "event_count") {
      uses_counts = true;
      return Expression::operand(lower == "count" ? count : event_count);
    }
    if (lower.find(':') == std::string::npos || lower.starts_with(heading_prefix)) {
      return Error{"it is no operand",
                   "write SOURCE:NAME for a counter, or time_us, count or event_count"};
    }
    const size_t index = std::find(counters.begin(), counters.end(), operand) - counters.begin();
    if (index == counters.size()) counters.emplace_back(operand);
    return Expression::operand(first_counter + index);
  };
  Result<Expression> expression = Expression::parse(text, {lookup});
  if (!expression) {
    return Error{"bad formula '" + name + "' " + expression.error().reason,
                 expression.error().remedy};
  }
  return UserFormula{name, text, std::move(*expression), std::move(counters), uses_counts};
}

Result<void> UserFormula::add_to(std::vector<UserFormula>& formulas, std::string_view definitions) {
  for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = definitions.find(';', start);
    Result<UserFormula> formula = parse(definitions.substr(start, end - start));
    if (!formula) return formula.error();
    std::erase_if(formulas, [&](const UserFormula& other) { return other.name == formula->name; });
    formulas.push_back(std::move(*formula));
  }
  return {};
}

std::string with_operands(std::string counters, std::span<const UserFormula> formulas) {
  for (const UserFormula& formula : formulas) {
    for (std::string counter : formula.counters) {
      // It separates counters, and is ignored within a name.
      std::replace(counter.begin(), counter.end(), '+', ' ');
      counters.append(counters.empty() ? "" : "+").append(counter);
    }
  }
  return counters;
}

}  // namespace drawmeter
