// Computes a user's formula for many rows: from the sums of its operands, never from its own cells.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/user_formula.h"
#include "report/read/counters.h"
#include "report/read/row.h"

namespace drawmeter::report {

// A row carries each formula's operands as further cells, after those of its columns. They are
// empty unless all are known, so every sum is over the same rows.
class FormulaCells {
 public:
  // Sets `cells` in each of `counters` whose formula can be computed, and returns those, in order.
  static std::vector<std::shared_ptr<const FormulaCells>> bind(std::span<Counter> counters);

  size_t size() const { return UserFormula::first_counter + columns_.size(); }
  // Adds the row's operands to `cells`, in which its columns begin at `start`.
  void append(const Row& row, size_t start, std::vector<double>& cells) const;
  // Amounts are spread over `frames` first.
  std::optional<double> value(std::span<const CounterSum> sums, double frames) const;

 private:
  struct Operand {
    size_t column;
    bool additive;
  };

  FormulaCells(Expression expression, std::vector<Operand> columns, size_t first)
      : expression_(std::move(expression)), columns_(std::move(columns)), first_(first) {}
  static std::shared_ptr<const FormulaCells> make(const Counter& counter,
                                                  std::span<const Counter> counters, size_t first);

  Expression expression_;
  std::vector<Operand> columns_;
  size_t first_;
};

}  // namespace drawmeter::report
