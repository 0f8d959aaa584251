// The column of a user's formula, which is computed from the cells of other columns.
#pragma once

#include <optional>
#include <span>

#include "base/user_formula.h"
#include "perf/counter.h"
#include "perf/value.h"

namespace drawmeter::perf {

class UserColumn {
 public:
  struct Totals {
    double time_us = 0;
    double count = 0;
    double event_count = 0;
  };

  // `headings` are the other columns'. It adds a notice for each operand that is not among them.
  UserColumn(UserFormula formula, std::span<const std::string> headings,
             std::vector<Error>& notices);

  const UserFormula& formula() const { return formula_; }
  Counter counter() const;
  // The heading of each of the formula's counters; empty for one that has no column.
  const std::vector<std::string>& operands() const { return operands_; }

  // `cells` are in the order of the headings.
  Value evaluate(const Totals& totals, std::span<const Value> cells) const;

 private:
  UserFormula formula_;
  std::vector<std::string> operands_;
  std::vector<std::optional<size_t>> places_;
};

}  // namespace drawmeter::perf
