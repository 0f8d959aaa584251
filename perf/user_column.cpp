#include "perf/user_column.h"

#include <algorithm>

#include "perf/selection.h"

namespace drawmeter::perf {
namespace {

// Names match as in `counters=`: loosely unless one is exact, and an Adreno countable without
// PERF_.
std::optional<size_t> place_of_operand(const std::string& operand,
                                       std::span<const std::string> headings) {
  const auto exact = std::find(headings.begin(), headings.end(), operand);
  if (exact != headings.end()) return exact - headings.begin();
  const size_t colon = operand.find(':');
  const std::string source = name_key(operand.substr(0, colon)),
                    name = name_key(operand.substr(colon));
  for (size_t place = 0; place < headings.size(); ++place) {
    if (!headings[place].starts_with(source + ":")) continue;
    const std::string key = name_key(headings[place].substr(source.size()));
    if (key == name || (source == "adreno" && key == "perf" + name)) return place;
  }
  return std::nullopt;
}

}  // namespace

UserColumn::UserColumn(UserFormula formula, std::span<const std::string> headings,
                       std::vector<Error>& notices)
    : formula_(std::move(formula)) {
  for (const std::string& operand : formula_.counters) {
    const std::optional<size_t> place = places_.emplace_back(place_of_operand(operand, headings));
    operands_.push_back(place ? headings[*place] : "");
    if (place) continue;
    notices.push_back(
        {formula_.heading() + " stays empty, since no column is called " + in_quotes(operand),
         "name one counter that `drawmeter counters` lists"});
  }
}

Counter UserColumn::counter() const {
  return {.name = formula_.name,
          .description = formula_.text,
          .unit = Unit::ratio,
          .floating = true,
          .group = {"Formulas"}};
}

Value UserColumn::evaluate(const Totals& totals, std::span<const Value> cells) const {
  const double own[] = {totals.time_us, totals.count, totals.event_count};
  return Value::floating(formula_.expression.evaluate([&](size_t operand) {
    if (operand < UserFormula::first_counter) return own[operand];
    const std::optional<size_t> place = places_[operand - UserFormula::first_counter];
    return (place ? cells[*place] : Value()).as_double();
  }));
}

}  // namespace drawmeter::perf
