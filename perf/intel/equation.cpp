#include "perf/intel/equation.h"

#include <algorithm>

#include "perf/selection.h"
#include "perf/wide.h"

namespace drawmeter::perf::intel {

// clang-format off
enum class Equation::Operation : uint8_t {
  constant, unknown, read, to_integer, to_floating,
  uadd, usub, umul, udiv, umin, fadd, fsub, fmul, fdiv, fmax,
  bit_and, bit_or, shift_left, shift_right, ugt, ugte, ult, ulte, equal, both,
};
// clang-format on

namespace {

using Op = Equation::Operation;

// Intel's longest has 71 tokens. Equations that name each other could otherwise grow without end.
constexpr size_t max_steps = 1024, max_stack_depth = 32;

constexpr std::pair<std::string_view, Op> operators[] = {
    {"UADD", Op::uadd},      {"USUB", Op::usub},   {"UMUL", Op::umul}, {"UDIV", Op::udiv},
    {"UMIN", Op::umin},      {"FADD", Op::fadd},   {"FSUB", Op::fsub}, {"FMUL", Op::fmul},
    {"FDIV", Op::fdiv},      {"FMAX", Op::fmax},   {"OR", Op::bit_or}, {"<<", Op::shift_left},
    {">>", Op::shift_right}, {"AND", Op::bit_and}, {"UGT", Op::ugt},   {"UGTE", Op::ugte},
    {"ULT", Op::ult},        {"ULTE", Op::ulte},   {"==", Op::equal},  {"&&", Op::both},
};

struct Bank {
  std::string_view name;
  uint8_t first_slot, count;
};

constexpr Bank banks[] = {
    {"A", slot::a, 45},
    {"B", slot::b, 8},
    {"C", slot::c, 8},
    {"PEC", slot::pec, 64},
    {"GPU_TIME", slot::time, 1},
    {"GPU_CLOCK", slot::clocks, 1},
    {"PERFCNT", slot::perfcnt, 2},
    // Ours, for what a report's header or a query reports besides the counters.
    {"STREAM", slot::slice_ratio, 5},
    {"QUERY", slot::core_frequency, 3},
};

std::optional<uint64_t> parse_literal(std::string_view token) {
  return token == "true" ? 1 : parse_hex_or_decimal<uint64_t>(lower_case(token));
}

// Integers wrap at 64 bits, as in Intel's own tools. But a product keeps all its bits for a
// division that follows, or `clocks 1000000000 UMUL time UDIV` would go wrong after 14 seconds.
struct Number {
  Wide wide;
  double real;
  bool floating;

  static Number of(Wide value) { return {value, 0, false}; }
  static Number of_real(double value) { return {0, value, true}; }

  bool fits() const { return floating ? real < 0x1p64 : !(wide > UINT64_MAX); }
  Wide truncated() const { return !floating ? wide : real > 0 && fits() ? uint64_t(real) : 0; }
  uint64_t integer() const { return static_cast<uint64_t>(truncated()); }
  double as_real() const { return floating ? real : static_cast<double>(wide); }
};

Number arithmetic(Op op, const Number& a, const Number& b) {
  const bool adds = op == Op::uadd || op == Op::fadd, subtracts = op == Op::usub || op == Op::fsub;
  if (a.floating || b.floating) {
    const double x = a.as_real(), y = b.as_real();
    return Number::of_real(adds ? x + y : subtracts ? x - y : x * y);
  }
  const uint64_t x = a.integer(), y = b.integer();
  return Number::of(adds ? x + y : subtracts ? x - y : Wide{x} * y);
}

Number apply(Op op, const Number& a, const Number& b) {
  const uint64_t x = a.integer(), y = b.integer();
  switch (op) {
    case Op::uadd:
    case Op::usub:
    case Op::umul:
      return Number::of(arithmetic(op, a, b).truncated());
    case Op::fadd:
    case Op::fsub:
    case Op::fmul:
      return Number::of_real(arithmetic(op, a, b).as_real());
    // clang-format off
    case Op::udiv: return Number::of(y == 0 ? 0 : a.truncated() / y);
    case Op::fdiv: return Number::of_real(b.as_real() == 0 ? 0 : a.as_real() / b.as_real());
    case Op::umin: return Number::of(std::min(x, y));
    case Op::fmax: return Number::of_real(std::max(a.as_real(), b.as_real()));
    case Op::bit_and: return Number::of(x & y);
    case Op::bit_or: return Number::of(x | y);
    case Op::shift_left: return Number::of(y < 64 ? x << y : 0);
    case Op::shift_right: return Number::of(y < 64 ? x >> y : 0);
    case Op::ugt: return Number::of(x > y);
    case Op::ugte: return Number::of(x >= y);
    case Op::ult: return Number::of(x < y);
    case Op::ulte: return Number::of(x <= y);
    case Op::equal: return Number::of(x == y);
    default: return Number::of(x != 0 && y != 0);
      // clang-format on
  }
}

}  // namespace

class Equation::Compiler {
 public:
  Compiler(std::string_view text, const Lookup& lookup) : text_(text), lookup_(lookup) {}

  Result<Equation> run() {
    for (std::string_view token; !(token = next_token()).empty();) {
      if (const Result<void> taken = take(token); !taken) return taken.error();
    }
    if (counted_.size() == 1) return std::move(equation_);
    return Error{"it leaves " + std::to_string(counted_.size()) + " values, not one"};
  }

 private:
  std::string_view next_token() {
    constexpr std::string_view spaces = " \t\r\n";
    text_.remove_prefix(std::min(text_.find_first_not_of(spaces), text_.size()));
    const std::string_view token = text_.substr(0, text_.find_first_of(spaces));
    text_.remove_prefix(token.size());
    return token;
  }

  Result<void> take(std::string_view token) {
    if (const std::optional<uint64_t> literal = parse_literal(token))
      return push(constant(literal));
    if (token.starts_with('$')) {
      const Result<Equation> named = lookup_(token.substr(1));
      return named ? push(*named) : named.error();
    }
    for (const Bank& bank : banks) {
      if (bank.name == token) return take_read(bank);
    }
    for (const auto& [name, operation] : operators) {
      if (name == token) return take_operator(token, operation);
    }
    return Error{"unknown token " + in_quotes(token)};
  }

  Result<void> take_read(const Bank& bank) {
    const std::optional<uint64_t> index = parse_literal(next_token());
    if (!index || *index >= bank.count || next_token() != "READ") {
      return Error{in_quotes(bank.name) + " needs a number below " + std::to_string(bank.count) +
                   " and then READ"};
    }
    Equation read;
    read.steps_.push_back({Op::read, bank.first_slot + *index});
    return push(read);
  }

  Result<void> take_operator(std::string_view token, Op operation) {
    if (counted_.size() < 2) return Error{in_quotes(token) + " needs two values"};
    const bool right = counted_.back();
    counted_.pop_back();
    counted_.back() = counted_.back() || right;
    equation_.quotient_ |= right && (operation == Op::udiv || operation == Op::fdiv);
    equation_.steps_.push_back({operation});
    return check_size();
  }

  Result<void> push(const Equation& part) {
    equation_.steps_.insert(equation_.steps_.end(), part.steps_.begin(), part.steps_.end());
    equation_.depth_ = std::max(equation_.depth_, counted_.size() + part.depth_);
    equation_.quotient_ |= part.quotient_;
    counted_.push_back(part.slots().any());
    return check_size();
  }

  Result<void> check_size() const {
    if (equation_.steps_.size() <= max_steps && equation_.depth_ <= max_stack_depth) return {};
    return Error{"it is too long"};
  }

  std::string_view text_;
  const Lookup& lookup_;
  Equation equation_;
  std::vector<bool> counted_;  // For each value on the stack, whether a counter went into it.
};

Result<Equation> Equation::compile(std::string_view text, const Lookup& lookup) {
  return Compiler(text, lookup).run();
}

Equation Equation::constant(std::optional<uint64_t> value) {
  Equation equation;
  equation.steps_.push_back({value ? Op::constant : Op::unknown, value.value_or(0)});
  return equation;
}

void Equation::convert(bool floating) {
  steps_.push_back({floating ? Op::to_floating : Op::to_integer});
}

bool Equation::is_known() const {
  return std::none_of(steps_.begin(), steps_.end(),
                      [](const Step& step) { return step.operation == Op::unknown; });
}

SlotSet Equation::slots() const {
  SlotSet slots;
  for (const Step& step : steps_) {
    if (step.operation == Op::read) slots.set(step.operand);
  }
  return slots;
}

void Equation::relocate(const std::function<size_t(uint8_t)>& place_of) {
  for (Step& step : steps_) {
    if (step.operation == Op::read) step.operand = place_of(step.operand);
  }
}

Value Equation::evaluate(std::span<const Value> raws) const {
  Number stack[max_stack_depth];
  size_t size = 0;
  for (const auto& [operation, operand] : steps_) {
    if (operation == Op::unknown || (operation == Op::read && !raws[operand])) return {};
    if (operation == Op::constant) {
      stack[size++] = Number::of(operand);
    } else if (operation == Op::read) {
      const Value raw = raws[operand];
      stack[size++] =
          raw.is_integer() ? Number::of(raw.as_integer()) : Number::of_real(raw.as_double());
    } else if (Number& top = stack[size - 1]; operation == Op::to_floating) {
      top = Number::of_real(top.as_real());
    } else if (operation == Op::to_integer) {
      if (!top.fits()) return {};
      top = Number::of(top.integer());
    } else {
      --size;
      stack[size - 1] = apply(operation, stack[size - 1], top);
    }
  }
  if (size == 0) return {};
  return stack[0].floating ? Value::floating(stack[0].real) : Value::integer(stack[0].integer());
}

}  // namespace drawmeter::perf::intel
