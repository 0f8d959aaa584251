#include "perf/adreno/chip_counters.h"

#include <algorithm>
#include <set>

#include "perf/adreno/derived.h"
#include "perf/xml_file.h"

namespace drawmeter::perf::adreno {
namespace {

// More than other messages list, since the user has to choose among them.
std::string names_of(const Catalogue& catalogue, std::span<const CounterId> counters) {
  return listed_names(catalogue, counters, 64);
}

Error unreachable(bool needs_kgsl, const std::string& names) {
  if (needs_kgsl) return {"left out, because only Qualcomm's kgsl offers their groups: " + names};
  return {
      "left out, because the binning pipe's counters cannot be selected from a command buffer: " +
          names,
      "use a kernel that has msm's PERFCNTR_CONFIG"};
}

}  // namespace

ChipCounters::ChipCounters(Generation generation, std::span<const Event> events)
    : names_(generation, events),
      catalogue_{.source = "adreno", .has_metric_file = !events.empty()} {}

Result<ChipCounters> ChipCounters::make(const Chip& chip, double max_hz,
                                        std::span<const Event> events) {
  ChipCounters made(chip.generation, events);
  CounterSet set{"derived",
                 "The counters that are worked out from countables, but for ray tracing"};
  for (const Derived& derived : derived_counters()) {
    const std::string_view formula = derived.formulas.of(chip.generation);
    if (formula.empty()) continue;
    Result<Equation> equation = Equation::compile(formula, chip, max_hz, made.names_);
    if (!equation) return equation.error().during("the formula of " + in_quotes(derived.name), "");
    made.equations_.push_back(std::move(*equation));
    const CounterId id = made.catalogue_.add({.name = std::string(derived.name),
                                              .description = std::string(derived.meaning),
                                              .unit = derived.unit,
                                              .floating = true,
                                              .average = derived.average,
                                              .group = {std::string(derived.group)}});
    if (is_in_default_set(derived)) set.counters.push_back(id);
  }
  made.catalogue_.sets.push_back(std::move(set));
  for (const NamedCountable& named : made.names_.all()) made.add_countable(named);
  return made;
}

void ChipCounters::add_countable(const NamedCountable& named) {
  const std::string group(named.countable.group->name);
  const bool is_cycles = named.name.find("CYCLES") != std::string::npos;
  equations_.push_back(Equation::of(named.countable));
  catalogue_.add(
      {.name = named.name,
       .description = "Selector " + std::to_string(named.countable.selector) + " of " + group,
       .unit = is_cycles ? Unit::cycles : Unit::count,
       .group = {"Raw", group}});
}

Selection ChipCounters::choose(std::span<const std::string> names) {
  std::vector<std::string> full_names(names.begin(), names.end());
  for (std::string& name : full_names) {
    const std::optional<NamedCountable> named = names_.find(name);
    if (!named) continue;
    name = named->name;
    const auto is_it = [&](const Counter& counter) { return counter.name == name; };
    if (std::none_of(catalogue_.counters.begin(), catalogue_.counters.end(), is_it)) {
      add_countable(*named);
    }
  }
  Selection selection = select(catalogue_, full_names);
  for (Error& problem : selection.problems) {
    if (!catalogue_.has_metric_file)
      problem.remedy +=
          std::string(" (few countables have built-in names; ") + get_metrics_remedy + ")";
  }
  return selection;
}

Plan ChipCounters::plan(const Selection& selection, const FreeCounters& free) const {
  Assignment assignment;
  std::vector<CounterId> taken;
  std::map<bool, std::vector<CounterId>> unselectable;  // By whether they need kgsl.
  std::map<const Group*, std::vector<CounterId>> not_fitting;
  for (const auto* counters : {&selection.counters, &selection.if_they_fit}) {
    for (const CounterId id : *counters) {
      const Group* full = assign(assignment, equations_[id].countables, free);
      (!full                 ? taken
       : free.contains(full) ? not_fitting[full]
                             : unselectable[full->needs_kgsl()])
          .push_back(id);
    }
  }
  Plan plan{slots_of(assignment)};
  plan.layout = layout(taken, plan.slots);
  for (const auto& [needs_kgsl, left] : unselectable) {
    plan.notices.push_back(unreachable(needs_kgsl, names_of(catalogue_, left)));
  }
  for (const auto& [group, left] : not_fitting) {
    plan.notices.push_back(shortage(*group, free.at(group), left, taken));
  }
  return plan;
}

Error ChipCounters::shortage(const Group& group, uint32_t free, std::span<const CounterId> left,
                             std::span<const CounterId> taken) const {
  std::set<uint32_t> selectors;
  const auto note_needs = [&](CounterId id) {
    bool needs_group = false;
    for (const Countable& countable : equations_[id].countables) {
      if (countable.group != &group) continue;
      selectors.insert(countable.selector);
      needs_group = true;
    }
    return needs_group;
  };
  std::vector<CounterId> fitting;
  std::copy_if(taken.begin(), taken.end(), std::back_inserter(fitting), note_needs);
  std::for_each(left.begin(), left.end(), note_needs);
  return {"group " + std::string(group.name) + " has " + std::to_string(free) +
              " free counters and " + std::to_string(selectors.size()) +
              " are needed, which leaves out " + names_of(catalogue_, left),
          fitting.empty()
              ? "stop the other profiler that holds them"
              : "ask for those in another run (these fit: " + names_of(catalogue_, fitting) + ")"};
}

Layout ChipCounters::layout(std::span<const CounterId> taken, std::span<const Slot> slots) const {
  std::vector<Countable> counted;
  counted.reserve(slots.size());
  for (const Slot& slot : slots) counted.push_back(slot.countable);
  Layout layout{catalogue_.source, std::vector<Join>(slots.size() + 1, Join::sum)};
  for (const CounterId id : taken) {
    const Counter& counter = catalogue_.counters[id];
    const Equation& equation = equations_[id];
    const auto first = std::find(counted.begin(), counted.end(), equation.countables.front());
    layout.columns.push_back(
        {counter, counter.floating ? equation.bind(counted) : raw_value(first - counted.begin())});
  }
  return layout;
}

}  // namespace drawmeter::perf::adreno
