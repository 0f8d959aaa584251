#include "perf/intel/metrics.h"

#include <algorithm>

#include "perf/intel/builtin.h"
#include "perf/selection.h"
#include "perf/xml_file.h"

namespace drawmeter::perf::intel {
namespace {

constexpr std::pair<std::string_view, Unit> file_units[] = {
    {"ns", Unit::nanoseconds},    {"us", Unit::microseconds},           {"hz", Unit::hertz},
    {"mhz", Unit::megahertz},     {"percent", Unit::percent},           {"bytes", Unit::bytes},
    {"cycles", Unit::cycles},     {"gbps", Unit::gigabytes_per_second}, {"mark", Unit::ratio},
    {"utilization", Unit::ratio},
};

Counter describe_counter(const CounterText& text, const Equation& equation) {
  Counter counter{.name = text.name, .description = text.description, .floating = text.floating};
  for (const auto& [name, unit] : file_units) {
    if (name == text.units) counter.unit = unit;
  }
  counter.average = is_amount(counter.unit) && equation.is_quotient();
  counter.group = group_path(text.group);
  return counter;
}

class SetCompiler {
 public:
  SetCompiler(const SetText& set, const ReadPath& read_path, std::vector<std::string>& problems)
      : set_(set), read_path_(read_path), problems_(problems) {
    for (const CounterText& counter : set.counters) entries_.emplace(counter.name, Entry{&counter});
  }

  std::optional<MetricSet> run() {
    if (set_.for_media || !is_available(set_.availability, "the set").value_or(false)) return {};
    MetricSet set{set_.name, set_.description, set_.uuid};
    for (const RegistersText& list : set_.registers) {
      const std::optional<bool> available = is_available(list.availability, "a register list");
      if (!available) return {};
      if (*available) set.registers[list.list] = list.registers;
    }
    for (const CounterText& counter : set_.counters) {
      if (!is_available(counter.availability, in_quotes(counter.name)).value_or(false)) continue;
      const Result<Equation> equation = equation_of(entries_.at(counter.name));
      if (!equation) {
        note_problem("the equation of " + in_quotes(counter.name), equation.error());
      } else if (equation->is_known() && (equation->slots() & ~read_path_.slots).none()) {
        set.metrics.push_back({describe_counter(counter, *equation), *equation});
      }
    }
    return set;
  }

 private:
  struct Entry {
    const CounterText* text;
    std::optional<Result<Equation>> compiled;
  };

  Result<Equation> compile(const std::string& text) {
    return Equation::compile(text, [this](std::string_view name) -> Result<Equation> {
      const auto variable = read_path_.variables.find(name);
      if (variable != read_path_.variables.end()) return Equation::constant(variable->second);
      const auto entry = entries_.find(name);
      if (entry != entries_.end()) return equation_of(entry->second);
      return Error{in_quotes(name) + " is neither a known variable nor a counter of the set"};
    });
  }

  Result<Equation> equation_of(Entry& entry) {
    constexpr int max_nesting = 16;
    if (entry.compiled) return *entry.compiled;
    if (nesting_ == max_nesting) return Error{"it depends on itself"};
    ++nesting_;
    Result<Equation> equation = compile(entry.text->equation);
    --nesting_;
    if (equation) equation->convert(entry.text->floating);
    entry.compiled = equation;
    return equation;
  }

  // Nothing if that cannot be determined.
  std::optional<bool> is_available(const std::string& condition, const std::string& what) {
    if (condition.empty()) return true;
    Result<Equation> equation = compile(condition);
    if (equation && equation->slots().any()) equation = Error{"it reads a counter"};
    if (!equation) note_problem("the availability of " + what, equation.error());
    const Value value = equation ? equation->evaluate({}) : Value();
    return value ? std::optional(value.as_double() != 0) : std::nullopt;
  }

  void note_problem(const std::string& what, const Error& error) {
    problems_.push_back(what + " in the set " + in_quotes(set_.name) +
                        " is broken: " + error.reason);
  }

  const SetText& set_;
  const ReadPath& read_path_;
  std::vector<std::string>& problems_;
  std::map<std::string_view, Entry> entries_;
  int nesting_ = 0;
};

Join join_of(uint8_t which) {
  if (which == slot::core_frequency) return Join::mean;
  return which == slot::frequency_changed || which == slot::split ? Join::greatest : Join::sum;
}

void add_column(const Metric& metric, Plan& plan) {
  Equation equation = metric.equation;
  equation.relocate([&](uint8_t which) -> size_t {
    const auto place = std::find(plan.slots.begin(), plan.slots.end(), which);
    if (place != plan.slots.end()) return place - plan.slots.begin();
    plan.slots.push_back(which);
    plan.layout.raws.push_back(join_of(which));
    return plan.slots.size() - 1;
  });
  const auto formula = [equation = std::move(equation)](std::span<const Value> raws) {
    const Value value = equation.evaluate(raws);
    // No counter gets this far. It is a difference that went below zero.
    return value.as_double() >= 0x1p63 ? Value() : value;
  };
  plan.layout.columns.push_back({metric.counter, formula});
}

}  // namespace

std::optional<MetricSet> compile_set(const SetText& text, const ReadPath& read_path,
                                     std::vector<std::string>& problems) {
  return SetCompiler(text, read_path, problems).run();
}

Metrics::Metrics(std::span<const SetText> sets, const ReadPath& read_path,
                 std::vector<Error>& notices)
    : catalogue_{.source = read_path.source,
                 .has_metric_file = !sets.empty() && sets.front().uuid != builtin_uuid} {
  std::map<std::string, CounterId> ids;
  const auto register_counter = [&](Counter& counter) {
    const auto [entry, is_new] = ids.try_emplace(counter.name);
    if (is_new) entry->second = catalogue_.add(counter);
    return counter.id = entry->second;
  };
  std::vector<std::string> problems;
  for (const SetText& text : sets) {
    std::optional<MetricSet> set = compile_set(text, read_path, problems);
    if (!set || set->metrics.empty()) continue;
    CounterSet& listed = catalogue_.sets.emplace_back(CounterSet{set->name, set->description});
    for (Metric& metric : set->metrics) listed.counters.push_back(register_counter(metric.counter));
    sets_.push_back(std::move(*set));
  }
  side_metrics_ = compile_set({.counters = side_counters()}, read_path, problems).value().metrics;
  for (Metric& metric : side_metrics_) register_counter(metric.counter);
  if (problems.empty()) return;
  const std::string more = " (and " + std::to_string(problems.size() - 1) + " more)";
  notices.push_back({problems.front() + (problems.size() > 1 ? more : ""),
                     "what depends on it is left out until the metric file is fixed"});
}

Result<Metrics> Metrics::load(const Chip& chip, const ReadPath& read_path,
                              const std::string& metrics, std::vector<Error>& notices) {
  Result<std::vector<SetText>> sets = find_metric_sets(chip, metrics, notices);
  if (!sets) return sets.error();
  sets->push_back(builtin_set(chip.generation()));
  return Metrics(*sets, read_path, notices);
}

const Metric* Metrics::find(const MetricSet& set, CounterId id) const {
  for (const std::vector<Metric>* metrics : {&set.metrics, &side_metrics_}) {
    for (const Metric& metric : *metrics) {
      if (metric.counter.id == id) return &metric;
    }
  }
  return nullptr;
}

const MetricSet& Metrics::best_set(std::span<const CounterId> counters) const {
  const auto held_by = [&](const MetricSet& set) {
    return std::count_if(counters.begin(), counters.end(),
                         [&](CounterId id) { return find(set, id) != nullptr; });
  };
  return *std::max_element(sets_.begin(), sets_.end(), [&](const MetricSet& a, const MetricSet& b) {
    return held_by(a) < held_by(b);
  });
}

Result<Plan> Metrics::plan(std::span<const std::string> names, std::vector<Error>& notices) const {
  if (sets_.empty()) return Error{"no metric set is available", "check the metric file"};
  Selection selection = select(catalogue_, names);
  for (Error& problem : selection.problems) {
    if (!catalogue_.has_metric_file) {
      problem.remedy +=
          std::string(" (Intel's own sets are not built in; ") + get_metrics_remedy + ")";
    }
    if (selection.empty() && &problem == &selection.problems.back()) return problem;
    notices.push_back(problem);
  }
  const MetricSet& set =
      selection.sets.empty() ? best_set(selection.counters) : sets_[selection.sets.front()];
  Plan plan{set.name, set.uuid, set.registers, {}, {.source = catalogue_.source}};
  std::vector<CounterId> others;
  for (const std::vector<CounterId>* ids : {&selection.counters, &selection.if_they_fit}) {
    for (const CounterId id : *ids) {
      const Metric* metric = find(set, id);
      metric ? add_column(*metric, plan) : others.push_back(id);
    }
  }
  if (!others.empty()) notices.push_back(left_out(catalogue_, others));
  return plan;
}

}  // namespace drawmeter::perf::intel
