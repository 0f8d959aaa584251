#include "perf/adreno/equation.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "perf/adreno/derived.h"

namespace drawmeter::perf::adreno {
namespace {

// Counters are read one after another, so a part may come out slightly larger than its whole, or
// below zero. Much larger is no percentage at all.
double percentage(double part, double whole) {
  constexpr double max_credible = 105;
  const double share = whole == 0 ? 0 : 100 * part / whole;
  return share > max_credible ? std::nan("") : std::clamp(share, 0.0, 100.0);
}

double either(double a, double b) { return a != 0 ? a : b; }
double divide_or_zero(double a, double b) { return b == 0 ? 0 : a / b; }

constexpr Expression::Function functions[] = {{"pct", percentage}, {"either", either}};

size_t index_in(std::span<const Countable> countables, Countable countable) {
  return std::find(countables.begin(), countables.end(), countable) - countables.begin();
}

struct Compiler {
  Result<Expression> parse(std::string_view formula) {
    return Expression::parse(formula, {[this](std::string_view name) { return lookup(name); },
                                       functions, divide_or_zero});
  }

  Result<Expression> lookup(std::string_view name) {
    constexpr std::string_view both = "both:";
    if (name == "fmax") return Expression::number(max_hz);
    if (name == "cores") return Expression::number(chip.cores != 0 ? chip.cores : std::nan(""));
    if (name == "ticks") return Expression::operand(0);
    if (name == "ticks_per_second") return Expression::number(ticks_per_second);
    if (name == "t") return parse("ticks / ticks_per_second");
    if (name.starts_with(both)) return in_both_pipes(std::string(name.substr(both.size())));
    for (const Term& term : terms()) {
      if (term.name == name) return parse(term.formulas.of(chip.generation));
    }
    const std::optional<NamedCountable> found = names.find(name);
    if (!found) return Error{"there is no such countable"};
    const size_t index = index_in(countables, found->countable);
    if (index == countables.size()) countables.push_back(found->countable);
    return Expression::operand(1 + index);
  }

  Result<Expression> in_both_pipes(const std::string& name) {
    return parse(names.find("BV_" + name) ? name + " + BV_" + name : name);
  }

  const Chip& chip;
  double max_hz;
  const Countables& names;
  std::vector<Countable> countables;
};

}  // namespace

Result<Equation> Equation::compile(std::string_view formula, const Chip& chip, double max_hz,
                                   const Countables& names) {
  Compiler compiler{chip, max_hz, names};
  Result<Expression> expression = compiler.parse(formula);
  if (!expression) return expression.error();
  return Equation{std::move(*expression), std::move(compiler.countables)};
}

Formula Equation::bind(std::span<const Countable> counted) const {
  std::vector<size_t> places = {counted.size()};
  for (const Countable& countable : countables) places.push_back(index_in(counted, countable));
  return [expression = expression, places](std::span<const Value> raws) {
    return Value::floating(
        expression.evaluate([&](size_t operand) { return raws[places[operand]].as_double(); }));
  };
}

}  // namespace drawmeter::perf::adreno
