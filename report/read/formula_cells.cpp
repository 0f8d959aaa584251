#include "report/read/formula_cells.h"

#include <algorithm>

namespace drawmeter::report {

std::vector<std::shared_ptr<const FormulaCells>> FormulaCells::bind(std::span<Counter> counters) {
  std::vector<std::shared_ptr<const FormulaCells>> formulas;
  size_t first = counters.size();
  for (Counter& counter : counters) {
    if (!is_formula(counter)) continue;
    counter.additive = false;
    counter.cells = make(counter, counters, first);
    if (counter.cells) first += formulas.emplace_back(counter.cells)->size();
  }
  return formulas;
}

std::shared_ptr<const FormulaCells> FormulaCells::make(const Counter& counter,
                                                       std::span<const Counter> counters,
                                                       size_t first) {
  const Result<UserFormula> formula = UserFormula::parse("any=" + counter.formula);
  if (!formula || formula->counters.size() != counter.operands.size()) return nullptr;
  std::vector<Operand> columns;
  for (const std::string& heading : counter.operands) {
    const auto found = std::ranges::find(counters, heading, &Counter::name);
    if (found == counters.end()) return nullptr;
    columns.push_back({static_cast<size_t>(found - counters.begin()), found->additive});
  }
  return std::shared_ptr<const FormulaCells>(
      new FormulaCells(formula->expression, std::move(columns), first));
}

void FormulaCells::append(const Row& row, size_t start, std::vector<double>& cells) const {
  const auto is_empty = [&](const Operand& operand) {
    return std::isnan(cells[start + operand.column]);
  };
  // As when rows merge, one with no event has nothing to count, and its time still belongs.
  if (row.events > 0 && std::ranges::any_of(columns_, is_empty)) {
    cells.insert(cells.end(), size(), NAN);
    return;
  }
  cells.insert(cells.end(), {row.time_ns / 1000, static_cast<double>(row.count),
                             static_cast<double>(row.events)});
  for (const Operand& operand : columns_) cells.push_back(cells[start + operand.column]);
}

std::optional<double> FormulaCells::value(std::span<const CounterSum> sums, double frames) const {
  if (sums.size() < first_ + size()) return std::nullopt;
  const double value = expression_.evaluate([&](size_t operand) {
    const bool additive = operand < UserFormula::first_counter ||
                          columns_[operand - UserFormula::first_counter].additive;
    return sums[first_ + operand].value(additive, frames).value_or(NAN);
  });
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

}  // namespace drawmeter::report
