#include "perf/adreno/equation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/text.h"
#include "perf/adreno/derived.h"

namespace drawmeter::perf::adreno {
namespace {

constexpr size_t max_stack_depth = 16;

// Counters are read one after another, so a part may come out slightly larger than its whole, or
// below zero. Much larger is no percentage at all.
double percentage(double part, double whole) {
  constexpr double max_credible = 105;
  const double share = whole == 0 ? 0 : 100 * part / whole;
  return share > max_credible ? std::nan("") : std::clamp(share, 0.0, 100.0);
}

size_t index_in(std::span<const Countable> countables, Countable countable) {
  return std::find(countables.begin(), countables.end(), countable) - countables.begin();
}

}  // namespace

class Equation::Parser {
 public:
  Parser(Equation& equation, const Chip& chip, double max_hz)
      : equation_(equation), chip_(chip), max_hz_(max_hz) {}

  void parse(std::string_view formula) {
    const std::string_view outer = std::exchange(rest_, formula);
    sum();
    require(rest_.empty());
    rest_ = outer;
  }

 private:
  void sum() {
    product();
    while (const char sign = take("+-")) {
      product();
      emit({sign == '+' ? Op::add : Op::subtract});
    }
  }

  void product() {
    factor();
    while (const char sign = take("*/")) {
      factor();
      emit({sign == '*' ? Op::multiply : Op::divide});
    }
  }

  void factor() {
    if (take("(")) {
      sum();
      require(take(")"));
      return;
    }
    const std::string_view name = word();
    if (!take("(")) return value(name);
    name == "both" ? both_pipes() : call(name);
    require(take(")"));
  }

  void call(std::string_view name) {
    require(name == "pct" || name == "either");
    sum();
    require(take(","));
    sum();
    emit({name == "pct" ? Op::pct : Op::either});
  }

  void both_pipes() {
    const Countable main = countable(word());
    load(main);
    if (const std::optional<Countable> twin = binning_twin(chip_.generation(), main)) {
      load(*twin);
      emit({Op::add});
    }
  }

  void value(std::string_view name) {
    if (name == "fmax") return emit({Op::number, max_hz_});
    if (name == "cores") return emit({Op::number, static_cast<double>(chip_.cores)});
    if (name == "ticks") return emit({Op::ticks});
    if (name == "t") return parse("ticks / ticks_per_second");
    if (name == "ticks_per_second") return emit({Op::number, ticks_per_second});
    for (const Term& term : terms()) {
      if (term.name == name) return parse(term.formulas.of(chip_.generation()));
    }
    const std::optional<uint32_t> number = parse_number<uint32_t>(name);
    number ? emit({Op::number, static_cast<double>(*number)}) : load(countable(name));
  }

  Countable countable(std::string_view name) const {
    const std::optional<NamedCountable> found = find_countable(chip_.generation(), name);
    require(found.has_value());
    return found->countable;
  }

  void load(Countable countable) {
    std::vector<Countable>& countables = equation_.countables_;
    const size_t index = index_in(countables, countable);
    if (index == countables.size()) countables.push_back(countable);
    emit({.op = Op::countable, .index = index});
  }

  void emit(const Step& step) {
    depth_ += step.op <= Op::ticks ? 1 : -1;
    require(depth_ <= max_stack_depth);
    equation_.steps_.push_back(step);
  }

  // The next character if it is one of `wanted`, or else 0.
  char take(std::string_view wanted) {
    if (rest_.empty() || wanted.find(rest_.front()) == std::string_view::npos) return 0;
    return advance(1).front();
  }

  std::string_view word() {
    const std::string_view found = advance(rest_.find_first_of(" +-*/(),"));
    require(!found.empty());
    return found;
  }

  std::string_view advance(size_t length) {
    const std::string_view passed = rest_.substr(0, length);
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' ', passed.size()), rest_.size()));
    return passed;
  }

  void require(bool valid) const {
    if (!valid) throw std::logic_error("malformed formula before '" + std::string(rest_) + "'");
  }

  Equation& equation_;
  const Chip& chip_;
  double max_hz_;
  std::string_view rest_;
  size_t depth_ = 0;
};

Equation::Equation(std::string_view formula, const Chip& chip, double max_hz) {
  Parser(*this, chip, max_hz).parse(formula);
}

Formula Equation::bind(std::span<const Countable> counted) const {
  std::vector<Step> steps = steps_;
  for (Step& step : steps) {
    if (step.op == Op::countable) step.index = index_in(counted, countables_[step.index]);
    if (step.op == Op::ticks) step.index = counted.size();
  }
  return [steps](std::span<const Value> raws) { return Value::floating(evaluate(steps, raws)); };
}

double Equation::apply(Op op, double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return std::nan("");
  switch (op) {
    case Op::add:
      return a + b;
    case Op::subtract:
      return a - b;
    case Op::multiply:
      return a * b;
    case Op::divide:
      return b == 0 ? 0 : a / b;
    case Op::pct:
      return percentage(a, b);
    default:
      return a != 0 ? a : b;
  }
}

double Equation::evaluate(std::span<const Step> steps, std::span<const Value> raws) {
  std::array<double, max_stack_depth> stack{};
  size_t depth = 0;
  for (const Step& step : steps) {
    if (step.op <= Op::ticks) {
      stack[depth++] = step.op == Op::number ? step.number : raws[step.index].as_double();
    } else {
      --depth;
      stack[depth - 1] = apply(step.op, stack[depth - 1], stack[depth]);
    }
  }
  return stack[0];
}

}  // namespace drawmeter::perf::adreno
